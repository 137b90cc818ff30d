add_subdirectory(charts)

file(GLOB sources CONFIGURE_DEPENDS
    *.cpp *.h dialogs/*.cpp dialogs/*.h panels/*.cpp panels/*.h state/*.cpp state/*.h views/*.cpp views/*.h
    widgets/*.cpp widgets/*.h)
add_library(npuscope_ui STATIC ${sources})
npuscope_layer(npuscope_ui ui)
set_target_properties(npuscope_ui PROPERTIES AUTOMOC ON AUTORCC ON)
target_sources(npuscope_ui PRIVATE ${PROJECT_SOURCE_DIR}/resources/ui_resources.qrc)

# The program carries the manual, so Help works wherever the program does.
file(GLOB_RECURSE manual CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/docs/*)
file(GLOB front_pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    ${PROJECT_SOURCE_DIR}/*.md ${PROJECT_SOURCE_DIR}/packaging/*.md)
set(manual_files "")
foreach(name IN LISTS manual front_pages)
    string(APPEND manual_files "<file alias=\"${name}\">${PROJECT_SOURCE_DIR}/${name}</file>\n")
endforeach()
file(CONFIGURE OUTPUT manual.qrc @ONLY CONTENT [[<RCC><qresource prefix="/manual">
@manual_files@</qresource></RCC>
]])
target_sources(npuscope_ui PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/manual.qrc)

target_link_libraries(npuscope_ui PUBLIC npuscope_charts npuscope_remote)
target_precompile_headers(npuscope_ui PRIVATE
    <filesystem> <functional> <map> <set> <stop_token> <variant>
    <QApplication> <QBoxLayout> <QDialog> <QLabel> <QLineEdit> <QMenu> <QPainter> <QPushButton> <QTableView> <QThreadPool>
    <QTimer>)
npuscope_compile_in_units(npuscope_ui)
