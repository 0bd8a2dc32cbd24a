# A user's project, which ci/package copies out of the checkout with the sources of `ghostheap new`.
# It takes ghostheap from an installation, or from the git repository at URL.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES C)

if(URL)
  include(FetchContent)
  FetchContent_Declare(ghostheap GIT_REPOSITORY ${URL} GIT_TAG main)
  FetchContent_MakeAvailable(ghostheap)
else()
  find_package(ghostheap 0.1 REQUIRED)
endif()
enable_testing()

add_library(mine MODULE adapter.c toy.c)
target_link_libraries(mine PRIVATE ghostheap::plugin)
ghostheap_observe_stores(mine)

add_library(faulty MODULE adapter.c faulty.c)
target_link_libraries(faulty PRIVATE ghostheap::plugin)
ghostheap_instrument(faulty)

# The edit is an invariant that is false, so these fail unless the edited spec is the one in use.
foreach(name core mini-cheney)
  file(WRITE ${PROJECT_BINARY_DIR}/edited-${name}.gcspec
    "import ${name}\ninvariant AtMostTwo: size(toAbs) <= 2\n")
endforeach()

set(search OPS 5000 ARGUMENTS --jobs 1)
ghostheap_add_check(mine COLLECTOR mine ${search})
ghostheap_add_check(built-in COLLECTOR slots ${search})
ghostheap_add_check(faulty COLLECTOR faulty ${search})
ghostheap_add_check(mine-edited COLLECTOR mine SPEC ${PROJECT_BINARY_DIR}/edited-core.gcspec ${search})
ghostheap_add_check(built-in-edited COLLECTOR mini-cheney
  SPEC ${PROJECT_BINARY_DIR}/edited-mini-cheney.gcspec ${search})
set_tests_properties(faulty PROPERTIES PASS_REGULAR_EXPRESSION "Violated: 1 finding")
set_tests_properties(mine-edited built-in-edited PROPERTIES
  PASS_REGULAR_EXPRESSION "AtMostTwo is violated")

add_executable(embedder embedder.c)
target_link_libraries(embedder PRIVATE ghostheap::model)
file(WRITE ${PROJECT_BINARY_DIR}/lone.gcspec "const ONE = 1\n")
add_test(NAME embedder COMMAND embedder lone.gcspec)
