//! Prints C that compiles only if the mirror matches the header.
mod ghostheap;

fn main() {
    print!("{}", ghostheap::layout_in_c());
}
