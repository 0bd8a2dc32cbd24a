file(GLOB runtimes CONFIGURE_DEPENDS */runtime.cmake)
foreach(runtime ${runtimes})
  include(${runtime})
endforeach()
