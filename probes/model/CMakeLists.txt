# The reference page's prose is compiled in, so that an installed poolprobe can print it.
file(READ reference.md.in reference_prose)
file(CONFIGURE OUTPUT reference.inc CONTENT "R\"page(@reference_prose@)page\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS reference.md.in)

add_library(poolprobe_model STATIC
  cross_check.cpp document.cpp language.cpp meaning.cpp reference.cpp scenario.cpp schema.cpp
  shape.cpp survey.cpp table_objects.cpp table_steps.cpp table_words.cpp tree_builder.cpp
  wording.cpp)
poolprobe_target(poolprobe_model)
target_include_directories(poolprobe_model PRIVATE ${CMAKE_CURRENT_BINARY_DIR}
                                           INTERFACE ${PROJECT_SOURCE_DIR}/probes)
target_link_libraries(poolprobe_model PUBLIC nlohmann_json::nlohmann_json)
