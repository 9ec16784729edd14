cmake_minimum_required(VERSION 3.16)
project(maze C)

include(Generated/kiln.cmake)
add_executable(maze main.c)
target_link_libraries(maze PRIVATE kiln_embedded)
