# Part of the main build for this computer, and a project of its own when cross-built for a board.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    cmake_minimum_required(VERSION 3.25)
    project(npuscope-agent CXX)
    include(../../cmake/Project.cmake)
    add_subdirectory(../../core/events events)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(npuscope-agent ${sources})
npuscope_layer(npuscope-agent remote/agent)
target_link_libraries(npuscope-agent PRIVATE npuscope_events ${CMAKE_DL_LIBS})
target_compile_options(npuscope-agent PRIVATE -O2)
target_precompile_headers(npuscope-agent PRIVATE <chrono> <functional> <memory> <string> <variant> <vector>)
# glibc stays dynamic, because a fully static program cannot safely load the board's libraries.
target_link_options(npuscope-agent PRIVATE -static-libstdc++ -static-libgcc -s LINKER:--gc-sections)
set_target_properties(npuscope-agent PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
npuscope_compile_in_units(npuscope-agent)
