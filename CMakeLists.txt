cmake_minimum_required(VERSION 3.25)
project(npuscope VERSION 0.1.0 LANGUAGES CXX)

include(cmake/Project.cmake)
include(cmake/Embed.cmake)

# The agent and the stand-ins load vendors' libraries, which sanitizers cannot live with, so a sanitized build takes
# them from the default one.
set(NPUSCOPE_SANITIZERS "" CACHE STRING "What follows -fsanitize=")
if(NPUSCOPE_SANITIZERS)
    set(NPUSCOPE_BOARD_BUILD ${PROJECT_SOURCE_DIR}/build)
    add_compile_options(-fsanitize=${NPUSCOPE_SANITIZERS} -fno-sanitize-recover=all)
    add_link_options(-fsanitize=${NPUSCOPE_SANITIZERS})
else()
    set(NPUSCOPE_BOARD_BUILD ${PROJECT_BINARY_DIR})
endif()
set(NPUSCOPE_HOST_AGENT ${NPUSCOPE_BOARD_BUILD}/remote/agent/npuscope-agent)
set(NPUSCOPE_AARCH64_AGENT ${NPUSCOPE_BOARD_BUILD}/agent-aarch64/npuscope-agent)

set(NPUSCOPE_DEPS ${PROJECT_SOURCE_DIR}/.deps CACHE PATH "Where packaging/setup.sh put Python tools and runtimes")
if(NOT EXISTS ${NPUSCOPE_DEPS}/python/bin/vela)
    message(FATAL_ERROR "${NPUSCOPE_DEPS} is not set up. Run ./run build, which does that.")
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(Qt6 6.4 REQUIRED COMPONENTS Charts Network Svg Test Widgets)
find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(igraph REQUIRED IMPORTED_TARGET igraph>=0.10)
pkg_check_modules(libssh REQUIRED IMPORTED_TARGET libssh>=0.10)
pkg_check_modules(office REQUIRED IMPORTED_TARGET libzip)
# Debian 13's xlsxwriter.pc adds minizip's include folder, whose zip.h would hide libzip's.
find_library(NPUSCOPE_XLSXWRITER xlsxwriter REQUIRED)
target_link_libraries(PkgConfig::office INTERFACE ${NPUSCOPE_XLSXWRITER})
add_compile_definitions(QT_NO_CAST_FROM_ASCII QT_NO_CAST_TO_ASCII)
# The moc of Qt 6.4 cannot parse <concepts>; its include guard keeps moc out.
set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS)

add_subdirectory(core/events)
add_subdirectory(core)
add_subdirectory(resources)
if(NOT NPUSCOPE_SANITIZERS)
    include(cmake/CrossAgent.cmake)
    add_subdirectory(remote/agent)
endif()
add_subdirectory(remote)
add_subdirectory(ui)
add_subdirectory(app)

enable_testing()
add_subdirectory(tests)

include(cmake/Packaging.cmake)
