#include "remote/agent/vendor_text.h"

#include "core/events/failure.h"
#include "core/events/limits.h"
#include "remote/agent/process.h"

#include <cstdio>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace npuscope::agent {
namespace {

/// Per stream and between two calls of take(). Pages cost memory only once written.
constexpr auto capacity = static_cast<off_t>(16 * limits::mebibyte);
constexpr std::array streamNames{"stdout", "stderr"};

} // namespace

VendorText::VendorText()
{
    for (auto& file : m_files) {
        file = Descriptor(memfd_create("npuscope-vendor-text", MFD_ALLOW_SEALING | MFD_CLOEXEC));
        if (!file || ftruncate(file.get(), capacity) != 0)
            throw Failure("agent", "The agent cannot create a memory file: " + lastSystemError() + ".",
                          "Free some memory on the board.");
        fcntl(file.get(), F_ADD_SEALS, F_SEAL_GROW);
    }
}

void VendorText::capture() const
{
    dup2(m_files[0].get(), STDOUT_FILENO);
    dup2(m_files[1].get(), STDERR_FILENO);
    // Line buffering, so that a crash keeps what was printed before it.
    static std::array<char, BUFSIZ> lineBuffer;
    static_cast<void>(std::setvbuf(stdout, lineBuffer.data(), _IOLBF, lineBuffer.size()));
}

std::vector<Event> VendorText::take(const Json::Object& tags) const
{
    static_cast<void>(std::fflush(stdout));
    std::vector<Event> events;
    for (std::size_t stream = 0; stream < m_files.size(); ++stream) {
        const int file = m_files[stream].get();
        const auto size = lseek(file, 0, SEEK_CUR);
        if (size <= 0)
            continue;
        std::string text(static_cast<std::size_t>(size), '\0');
        const auto count = pread(file, text.data(), text.size(), 0);
        if (count < 0)
            throw systemFailure("read what the runtime printed");
        text.resize(static_cast<std::size_t>(count));
        lseek(file, 0, SEEK_SET);

        Event event("text", tags, std::move(text));
        event.fields.set("stream", streamNames[stream]);
        events.push_back(std::move(event));
    }
    return events;
}

} // namespace npuscope::agent
