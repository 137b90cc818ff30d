#pragma once

#include "tests/support/support.h"

#include <QProcess>
#include <QUrl>

#include <unistd.h>

namespace npuscope::test {

/// A headless Chromium with a profile of its own and no way to the network, worked with mouse and finger through the
/// DevTools protocol on a pipe. A step that cannot be done throws, which fails the test.
class Browser {
public:
    /// Console messages, exceptions and refusals since the page was opened, a line each.
    std::string complaints;
    /// The addresses that were asked for since then.
    std::vector<std::string> requests;

    Browser()
    {
        // Chromium reads commands from descriptor 3 and answers on 4.
        QStringList arguments{"-c",
                              R"(exec chromium "$@" 3<&0 4>&1 </dev/null >&2)",
                              "sh",
                              "--headless",
                              "--remote-debugging-pipe",
                              "--disable-gpu",
                              "--disable-dev-shm-usage",
                              "--no-first-run",
                              "--disable-background-networking",
                              "--disable-component-update",
                              "--disable-extensions",
                              "--disable-sync",
                              "--no-proxy-server",
                              "--host-resolver-rules=MAP * ~NOTFOUND",
                              QString::fromStdString("--user-data-dir=" + m_profile.path().string())};
        // Chromium has no sandbox for root, and must be told so.
        if (geteuid() == 0)
            arguments.append("--no-sandbox");
        m_process.start("sh", arguments);
        const auto target = call("Target.createTarget", {{"url", "about:blank"}})["targetId"];
        m_session = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}})["sessionId"].text();
        for (const std::string domain : {"Page", "Runtime", "Log", "Network"})
            call(domain + ".enable");
    }

    Browser(const Browser&) = delete;
    Browser& operator=(const Browser&) = delete;

    /// Chromium ends when its pipe closes.
    ~Browser()
    {
        m_process.closeWriteChannel();
        m_process.waitForFinished();
    }

    /// A narrow window is a phone's, with a touch screen.
    void open(const Path& file, int width = 1280)
    {
        m_isPhone = width < 600;
        call("Emulation.setDeviceMetricsOverride",
             {{"width", width}, {"height", 800}, {"deviceScaleFactor", 1}, {"mobile", m_isPhone}});
        call("Emulation.setTouchEmulationEnabled", {{"enabled", m_isPhone}});
        complaints.clear();
        requests.clear();
        m_hasLoaded = false;
        call("Page.navigate", {{"url", addressOf(file)}});
        while (!m_hasLoaded)
            receive();
    }

    static std::string addressOf(const Path& file)
    {
        return QUrl::fromLocalFile(file.c_str()).toEncoded().toStdString();
    }

    Json evaluate(const std::string& expression)
    {
        const auto reply =
            call("Runtime.evaluate", {{"expression", expression}, {"returnByValue", true}, {"awaitPromise", true}});
        if (reply.has("exceptionDetails"))
            throw std::runtime_error(expression + ": " + reply["result"]["description"].text());
        return reply["result"]["value"];
    }

    /// An expression for the elements that match, that are on show and whose text contains `text`.
    static std::string all(const std::string& selector, const std::string& text = {})
    {
        return "[...document.querySelectorAll(" + Json(selector).dump()
            + ")].filter(e => e.checkVisibility() && e.textContent.includes(" + Json(text).dump() + "))";
    }

    std::vector<std::string> texts(const std::string& selector)
    {
        return evaluate(all(selector) + ".map(e => e.textContent.trim())").texts();
    }

    double widthOf(const std::string& selector, const std::string& text = {})
    {
        return evaluate(all(selector, text) + "[0].getBoundingClientRect().width").number().value_or(-1);
    }

    /// Scrolls to the first such element and moves the mouse onto it. Returns the place.
    Json::Object point(const std::string& selector, const std::string& text = {})
    {
        auto place =
            evaluate("(async e => { e.scrollIntoView({block: 'center', inline: 'center'});"
                     "await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));"
                     "const r = e.getBoundingClientRect(); return {x: r.x + r.width / 2, y: r.y + r.height / 2}; })("
                     + all(selector, text) + "[0])")
                .members();
        if (!m_isPhone)
            sendMouse("mouseMoved", place, "none");
        return place;
    }

    void click(const std::string& selector, const std::string& text = {})
    {
        const auto place = point(selector, text);
        if (m_isPhone) {
            evaluate("void (window.clicked = new Promise(done => addEventListener('click', () => setTimeout(done), "
                     "{once: true})))");
            call("Input.dispatchTouchEvent", {{"type", "touchStart"}, {"touchPoints", Json::Array{Json(place)}}});
            call("Input.dispatchTouchEvent", {{"type", "touchEnd"}, {"touchPoints", Json::Array{}}});
            evaluate("clicked");
            return;
        }
        sendMouse("mousePressed", place, "left");
        sendMouse("mouseReleased", place, "left");
    }

    /// The bytes of a PDF.
    std::string print() { return decoded(call("Page.printToPDF")); }

    /// Saves the whole page, when NPUSCOPE_SCREENSHOTS names a folder.
    void snapshot(const std::string& name)
    {
        if (const auto folder = qEnvironmentVariable("NPUSCOPE_SCREENSHOTS"); !folder.isEmpty())
            writeFile(Path(folder.toStdString()) / (name + ".png"),
                      decoded(call("Page.captureScreenshot", {{"captureBeyondViewport", true}})));
    }

    Json call(const std::string& method, Json::Object parameters = {})
    {
        Json command(Json::Object{{"id", ++m_lastId}, {"method", method}, {"params", std::move(parameters)}});
        if (!m_session.empty())
            command.set("sessionId", m_session);
        m_process.write(QByteArray::fromStdString(command.dump() + '\0'));
        auto reply = receive();
        while (reply["id"].integer() != m_lastId)
            reply = receive();
        if (reply.has("error"))
            throw std::runtime_error(method + ": " + reply["error"].dump());
        return reply["result"];
    }

private:
    static std::string decoded(const Json& reply)
    {
        return QByteArray::fromBase64(QByteArray::fromStdString(reply["data"].text())).toStdString();
    }

    void sendMouse(const char* type, Json::Object place, const char* button)
    {
        place.insert(place.end(), {{"type", type}, {"button", button}, {"clickCount", 1}});
        call("Input.dispatchMouseEvent", std::move(place));
    }

    Json receive()
    {
        while (!m_received.contains('\0')) {
            if (m_process.bytesAvailable() == 0 && !m_process.waitForReadyRead(120'000))
                throw std::runtime_error("Chromium does not answer: " + m_process.readAllStandardError().toStdString());
            m_received += m_process.readAll();
        }
        const auto length = m_received.indexOf('\0');
        auto message = Json::parse(m_received.left(length).toStdString());
        m_received.remove(0, length + 1);
        const auto method = message["method"].text();
        m_hasLoaded = m_hasLoaded || method == "Page.loadEventFired";
        if (method == "Network.requestWillBeSent")
            requests.push_back(message["params"]["request"]["url"].text());
        if (method == "Log.entryAdded" || method == "Runtime.exceptionThrown" || method == "Runtime.consoleAPICalled")
            complaints += message["params"].dump() + "\n";
        return message;
    }

    Scratch m_profile;
    QProcess m_process;
    QByteArray m_received;
    std::string m_session;
    int m_lastId = 0;
    bool m_hasLoaded = false;
    bool m_isPhone = false;
};

} // namespace npuscope::test
