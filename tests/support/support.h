#pragma once

#include "core/session/analyse.h"
#include "core/session/fold.h"
#include "core/store/files.h"
#include "core/text/strings.h"

#include <QTemporaryDir>
#include <QTest>

#include <cmath>

// Tests spell the names of metrics and findings out, and so check the constants.
using namespace std::string_view_literals;

namespace npuscope::test {

/// A file of the shared test data, such as "data/ethos-u/models/iris_landmark_ptq.tflite".
Path sharedFile(const std::string& path);
bool hasSharedData();
/// "face_detection_ptq_vela" and so on, from the shared data.
Path faceModel(const std::string& name);
/// "face_detector", "face_landmarks", "iris_landmarks", or "compiled/face_detector_vela".
Path sampleModel(const std::string& name);

/// A fresh folder, removed with this object.
class Scratch {
public:
    Path path() const { return m_folder.path().toStdString(); }
    Path operator/(const std::string& name) const { return path() / name; }
    /// Returns the file's path.
    Path write(const std::string& name, std::string_view content) const;

private:
    QTemporaryDir m_folder;
};

/// Points HOME and the XDG folders at an empty folder, and hides the user's ssh-agent, until the next call.
void useFreshHome();
Path home();

/// Every test program starts with a fresh home and without a display.
bool setUpProgram();
inline const bool isSetUp = setUpProgram();

struct Outcome {
    int status = -1;
    std::string output;
    std::string errors;
};

Outcome runProgram(const std::vector<std::string>& command, const std::string& input = {});
Outcome runCli(std::vector<std::string> arguments, const std::string& input = {});

/// The result of the one run in a file.
ResultPtr openResult(const Path& path);
/// NaN when it is unavailable, which fails every comparison.
double numberOf(const Metrics& metrics, std::string_view name);
std::string findingIds(const Result& result);

/// The code of the Failure that `action` throws; "nothing thrown" otherwise.
std::string failureCode(const std::function<void()>& action);

} // namespace npuscope::test

/// Skips the test when the shared data is absent, except in CI, where that is a failure.
#define REQUIRE_SHARED_DATA()                                                                                          \
    do {                                                                                                               \
        if (!npuscope::test::hasSharedData()) {                                                                        \
            QVERIFY2(qgetenv("CI") != "true", "The test data in ../shared is missing.");                               \
            QSKIP("This test needs the test data in ../shared.");                                                      \
        }                                                                                                              \
    } while (false)

#define CHECK_NEAR(actual, expected, tolerance)                                                                        \
    do {                                                                                                               \
        const double checkedValue = (actual);                                                                          \
        const double expectedValue = (expected);                                                                       \
        QVERIFY2(std::abs(checkedValue - expectedValue) <= (tolerance),                                                \
                 (std::to_string(checkedValue) + " is not near " + std::to_string(expectedValue)).c_str());            \
    } while (false)

#define CHECK_TEXT(actual, expected)                                                                                   \
    QCOMPARE(QString::fromStdString(std::string(actual)), QString::fromStdString(std::string(expected)))

#define CHECK_CONTAINS(text, part)                                                                                     \
    do {                                                                                                               \
        const std::string checkedText{std::string_view(text)};                                                         \
        QVERIFY2(npuscope::contains(checkedText, (part)), checkedText.c_str());                                        \
    } while (false)
