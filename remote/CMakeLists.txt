file(GLOB_RECURSE sources CONFIGURE_DEPENDS jobs/*.cpp link/*.cpp)
add_library(npuscope_remote STATIC ${sources})
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} jobs/*.h jobs/backends/*.h)
npuscope_layer(npuscope_remote remote/link ${headers})

# A backend sees its own folder and its family's. The list of backends sees every backend's.
npuscope_subfolders(backends remote/jobs/backends)
foreach(backend IN LISTS backends)
    cmake_path(GET backend FILENAME family)
    npuscope_vendor_sources(${backend}/*.cpp ${backend} core/accelerators/${family})
endforeach()
npuscope_vendor_sources(remote/jobs/backends/backends.cpp ${backends})

npuscope_embed(npuscope_remote hostAgent ${NPUSCOPE_HOST_AGENT})
npuscope_embed(npuscope_remote aarch64Agent ${NPUSCOPE_AARCH64_AGENT})
target_link_libraries(npuscope_remote PUBLIC npuscope_core npuscope_resources Qt6::Core PRIVATE Qt6::Gui Qt6::Network PkgConfig::libssh)
target_compile_definitions(npuscope_remote
    PRIVATE NPUSCOPE_DEPS="${NPUSCOPE_DEPS}" NPUSCOPE_HOST_MACHINE="${CMAKE_SYSTEM_PROCESSOR}")
target_precompile_headers(npuscope_remote PRIVATE
    <algorithm> <chrono> <filesystem> <functional> <map> <memory> <stop_token> <variant> <fmt/format.h> <QObject>)
npuscope_compile_in_units(npuscope_remote)
