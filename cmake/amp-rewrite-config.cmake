# find_package(amp-rewrite) reads this. docs/install.md describes the function.

if(CMAKE_VERSION VERSION_LESS 3.24)
  set(amp-rewrite_FOUND FALSE)
  set(amp-rewrite_NOT_FOUND_MESSAGE "amp-rewrite needs CMake 3.24 or later")
  return()
endif()
get_filename_component(AMP_REWRITE_EXECUTABLE
  "${CMAKE_CURRENT_LIST_DIR}/../../../bin/amp-rewrite" ABSOLUTE)

# As one word of a shell command, which is itself one item of a CMake list.
function(_amp_rewrite_quote Result Text)
  string(REPLACE "'" "'\\''" Text "${Text}")
  string(REPLACE ">" "$<ANGLE-R>" Text "${Text}")
  string(REPLACE ";" "$<SEMICOLON>" Text "${Text}")
  set(${Result} "'${Text}'" PARENT_SCOPE)
endfunction()

# The command that configures a copy of the tree as this build is configured.
function(_amp_rewrite_configure_line Result)
  _amp_rewrite_quote(CMake "${CMAKE_COMMAND}")
  _amp_rewrite_quote(Generator "${CMAKE_GENERATOR}")
  set(Line "${CMake} -S . -B amp-build -G ${Generator}")
  get_cmake_property(Names CACHE_VARIABLES)
  foreach(Name IN LISTS Names)
    get_property(Type CACHE "${Name}" PROPERTY TYPE)
    set(Value "$CACHE{${Name}}")
    string(FIND "${Value}" "${CMAKE_BINARY_DIR}" InBuild)
    if(Type MATCHES "^(INTERNAL|STATIC)$" OR NOT InBuild EQUAL -1
        OR Value MATCHES "-NOTFOUND$" OR (Name MATCHES "^CMAKE_" AND NOT Name
        MATCHES "_(COMPILER|FLAGS.*|TYPES?|STANDARD|PATH|FILE|OPTIMIZATION)$"))
      continue()
    endif()
    _amp_rewrite_quote(Word "-D${Name}:${Type}=${Value}")
    string(APPEND Line " ${Word}")
  endforeach()
  set(${Result} "${Line}" PARENT_SCOPE)
endfunction()

# amp_rewrite_add_tune(<executable> TOLERANCE <x> [RUN <arguments>...]
#                      [CHECK <arguments>...] [NAME <target>] [OPTIONS ...])
function(amp_rewrite_add_tune Executable)
  cmake_parse_arguments(PARSE_ARGV 1 Arg "" "NAME;TOLERANCE" "RUN;CHECK;OPTIONS")
  if(NOT TARGET ${Executable})
    message(FATAL_ERROR "amp_rewrite_add_tune: '${Executable}' is no target")
  elseif(NOT DEFINED Arg_TOLERANCE)
    message(FATAL_ERROR "amp_rewrite_add_tune needs TOLERANCE, such as 1e-5")
  elseif(DEFINED Arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR
      "amp_rewrite_add_tune: unknown arguments: ${Arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED Arg_NAME)
    set(Arg_NAME tune-${Executable})
  endif()

  set(Program
    "'amp-build/$<PATH:RELATIVE_PATH,$<TARGET_FILE:${Executable}>,${CMAKE_BINARY_DIR}>'")
  set(Inputs)
  if(NOT Arg_RUN)
    set(Inputs --run "${Program}")
  endif()
  foreach(Arguments IN LISTS Arg_RUN)
    list(APPEND Inputs --run "${Program} ${Arguments}")
  endforeach()
  foreach(Arguments IN LISTS Arg_CHECK)
    list(APPEND Inputs --check "${Program} ${Arguments}")
  endforeach()

  _amp_rewrite_configure_line(Configure)
  _amp_rewrite_quote(CMake "${CMAKE_COMMAND}")
  # The outer make's job server and flags are not for the scratch builds.
  add_custom_target(${Arg_NAME}
    COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS --unset=MAKELEVEL
      "${AMP_REWRITE_EXECUTABLE}" tune "${CMAKE_SOURCE_DIR}"
      --build "${Configure} && ${CMake} --build amp-build --config '$<CONFIG>' --target ${Executable}"
      ${Inputs} --tolerance ${Arg_TOLERANCE} ${Arg_OPTIONS}
    WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}"
    COMMENT "Tuning ${Executable}"
    USES_TERMINAL VERBATIM)
endfunction()
