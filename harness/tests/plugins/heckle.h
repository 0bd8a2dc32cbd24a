#ifndef HARNESS_TESTS_HECKLE_H
#define HARNESS_TESTS_HECKLE_H

/* What a terminal would obey: an escape, a bell, a backspace, a one-character CSI in UTF-8 and as a
 * bare byte, and a right-to-left override and its end. Then a surrogate, and U+FFFF, which XML
 * forbids. */
#define OBEYED "\033[2J\a\b\xc2\x9b\x9b\xe2\x80\xae\xe2\x80\xac\xed\xa0\x80\xef\xbf\xbf"
/* With no '/' or line end, so it can be a file's name or a description. The "é" is harmless. */
#define HECKLE "h\xc3\xa9" OBEYED "'\"<a>&]]>$(touch obeyed)`touch obeyed`%n%s@@\\"

#endif
