file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(npuscope-cli ${cli_sources})
npuscope_layer(npuscope-cli app/cli)
target_link_libraries(npuscope-cli PRIVATE npuscope_remote npuscope_charts)
target_precompile_headers(npuscope-cli PRIVATE
    <filesystem> <functional> <map> <thread> <variant> <fmt/format.h> <QCommandLineParser>)
npuscope_compile_in_units(npuscope-cli)

add_executable(npuscope desktop/main.cpp)
target_link_libraries(npuscope PRIVATE npuscope_ui)

add_custom_target(programs DEPENDS npuscope npuscope-cli)
