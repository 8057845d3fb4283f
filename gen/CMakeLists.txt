# Generators run for an instant, so their own code is left unoptimised to build quickly.
add_compile_options(-O0)

# The design is a library so that the tests can compare it with tau_bdt.toml.
add_library(tau_bdt_design tau_bdt/tau_bdt.cpp)
target_include_directories(tau_bdt_design PUBLIC tau_bdt)
target_link_libraries(tau_bdt_design PUBLIC rtlgen::rtlgen)
# All unoptimised code, the tests' too, shares this target's precompiled header.
target_precompile_headers(tau_bdt_design PRIVATE ${PROJECT_SOURCE_DIR}/lib/precompiled.h)

add_executable(gen_tau_bdt tau_bdt/main.cpp)
target_link_libraries(gen_tau_bdt PRIVATE tau_bdt_design)
target_precompile_headers(gen_tau_bdt REUSE_FROM tau_bdt_design)
add_test(NAME gen_tau_bdt
         COMMAND gen_tau_bdt ${CMAKE_CURRENT_SOURCE_DIR}/tau_bdt/forest.json out/tau_bdt)

foreach(lesson IN ITEMS lesson_1_alarm lesson_2_sums lesson_3_state lesson_4_forest)
  add_executable(${lesson} tutorial/${lesson}.cpp)
  target_link_libraries(${lesson} PRIVATE rtlgen::rtlgen)
  target_precompile_headers(${lesson} REUSE_FROM tau_bdt_design)
  target_compile_definitions(${lesson} PRIVATE TUTORIAL_DIR="${CMAKE_CURRENT_SOURCE_DIR}/tutorial")
  add_test(NAME ${lesson} COMMAND ${lesson})
endforeach()
