#include <ghostheap/support.h>

#include <ctype.h>
#include <string.h>

enum { LONGEST = 64 };

static bool alike(char a, char b) {
  return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, substitutions and swaps of neighbours, regardless of case. */
static size_t edit_distance(const char *a, const char *b) {
  size_t rows = strnlen(a, LONGEST);
  size_t columns = strnlen(b, LONGEST);
  size_t cost[LONGEST + 1][LONGEST + 1];
  for (size_t i = 0; i <= rows; i++) {
    for (size_t j = 0; j <= columns; j++) {
      size_t best = i + j;
      if (i > 0 && j > 0) {
        best = GH_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
        best = GH_MIN(best, cost[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
      }
      if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
        best = GH_MIN(best, cost[i - 2][j - 2] + 1);
      cost[i][j] = best;
    }
  }
  return cost[rows][columns];
}

void gh_guess_offer(gh_guess *guess, const char *name) {
  size_t distance = edit_distance(guess->wrong, name);
  if (strlen(guess->wrong) >= 3 && strcasestr(name, guess->wrong))
    distance = GH_MIN(distance, 2);
  if (guess->nearest[0] == '\0' || distance < guess->distance) {
    snprintf(guess->nearest, sizeof guess->nearest, "%s", name);
    guess->distance = distance;
  }
}

const char *gh_guess_hint(gh_guess *guess) {
  size_t longer = GH_MAX(strlen(guess->wrong), strlen(guess->nearest));
  if (guess->nearest[0] == '\0' || guess->distance > GH_MAX(2, longer * 2 / 3))
    return "";
  snprintf(guess->hint, sizeof guess->hint, "; did you mean '%s'?", guess->nearest);
  return guess->hint;
}
