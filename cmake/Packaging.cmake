# What `cmake --install` puts where, and the Debian package made from that.

# The programs look for the fetch script at ../share/npuscope/fetch, so bin and share are not configurable, and the
# build folder has that path too.
set(data share/npuscope)
set(doc share/doc/npuscope)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${data})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/packaging ${PROJECT_BINARY_DIR}/${data}/fetch SYMBOLIC)

install(TARGETS npuscope npuscope-cli DESTINATION bin)
install(PROGRAMS packaging/fetch-tools.sh DESTINATION ${data}/fetch)
install(FILES packaging/build-tools.txt packaging/onnx-runtime.txt packaging/tflite-runtime.txt
    DESTINATION ${data}/fetch)
install(DIRECTORY resources/marks resources/examples/face-app DESTINATION ${data} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${NPUSCOPE_SAMPLES}/ DESTINATION ${data}/samples
    FILES_MATCHING PATTERN *.tflite PATTERN compiled EXCLUDE)

install(FILES packaging/desktop/npuscope.desktop DESTINATION share/applications)
install(FILES packaging/desktop/npuscope.xml DESTINATION share/mime/packages)
install(FILES resources/icons/npuscope.svg DESTINATION share/icons/hicolor/scalable/apps)

install(FILES README.md CONTRIBUTING.md packaging/NOTICES.md DESTINATION ${doc})
install(DIRECTORY docs DESTINATION ${doc})
foreach(package libflatbuffers-dev libprotozero-dev libstdc++6 nlohmann-json3-dev)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${doc}/licences RENAME ${package}.copyright OPTIONAL)
endforeach()
foreach(licence Apache-2.0 GPL-3 LGPL-2.1 LGPL-3)
    install(FILES /usr/share/common-licenses/${licence} DESTINATION ${doc}/licences OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "npuscope developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "shows where an edge-AI board's frame time goes")
set(CPACK_PACKAGE_DESCRIPTION [[
A desktop workbench and a command line that measure models and applications
on NXP i.MX 93 and TI Edge AI boards over SSH, by frame, model and layer.]])
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, and so hidden from dpkg-shlibdeps. Slides are laid out with Liberation Sans's metrics.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-liberation, openssh-client, qt6-qpa-plugins, qt6-svg-plugins | libqt6svg6 (<< 6.6)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, fonts-inter, python3-venv")
include(CPack)
