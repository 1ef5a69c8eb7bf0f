cmake_minimum_required(VERSION 3.16)
project(nbody LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
# A square root that may set errno keeps its loop from vectorising.
add_compile_options(-Wall -Wextra -fno-math-errno)

add_library(gravity STATIC gravity.cpp)
add_executable(nbody main.cpp)
target_link_libraries(nbody PRIVATE gravity)
