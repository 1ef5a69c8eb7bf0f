file(GLOB Sources CONFIGURE_DEPENDS *.cpp)
add_executable(amp-differential ${Sources})

target_link_libraries(amp-differential PRIVATE amp-frontend)
add_dependencies(amp-differential amp-rewrite)

# A few programs from each dialect, and so from each compiler and kind of plan.
foreach(Seeds 0-11 50-61 100-107 150-155 200-207 400-407)
  add_test(NAME "generated programs ${Seeds} pass the differential checks"
    COMMAND amp-differential ${CMAKE_CURRENT_BINARY_DIR}/failed
      ${CMAKE_CURRENT_SOURCE_DIR}/grammar ${Seeds})
endforeach()
add_test(NAME "Csmith's programs pass the differential checks"
  COMMAND amp-differential ${CMAKE_CURRENT_BINARY_DIR}/failed-csmith csmith 0-5)
