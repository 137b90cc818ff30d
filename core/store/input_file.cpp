#include "core/store/input_file.h"

#include "core/run/finding_ids.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace npuscope {
namespace {

BadInput cannotBeRead(const Path& path, const std::string& reason)
{
    return {"cannot-read", path.string() + " cannot be read: " + reason + ".", "Check the path and its permissions."};
}

BadInput cannotBeSpooled(const Path& path)
{
    return {"cannot-read", path.string() + " cannot be kept in a temporary file: " + lastSystemError() + ".",
            "Make room in /tmp, or save it to a file and give that."};
}

void checkFileSize(const Path& path, std::size_t size)
{
    if (size > limits::fileBytes)
        throw BadInput(finding::tooLarge, path.string() + " is larger than the limit of 2 GiB.", "");
}

} // namespace

InputFile::InputFile(Path path)
    : m_path(std::move(path))
    , m_file(open(m_path.c_str(), O_RDONLY | O_CLOEXEC))
{
    struct stat status { };
    if (!m_file || fstat(m_file.get(), &status) != 0)
        throw cannotBeRead(m_path, lastSystemError());
    if (S_ISDIR(status.st_mode))
        throw cannotBeRead(m_path, "it is a folder");
    if (S_ISREG(status.st_mode)) {
        m_size = static_cast<std::size_t>(status.st_size);
        checkFileSize(m_path, m_size);
        return;
    }
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool(std::tmpfile(), std::fclose);
    m_stream = Descriptor(m_file.release());
    m_file = Descriptor(spool ? fcntl(fileno(spool.get()), F_DUPFD_CLOEXEC, 0) : -1);
    if (!m_file)
        throw cannotBeSpooled(m_path);
}

void InputFile::spoolTo(std::size_t offset)
{
    std::string block(limits::mebibyte / 16, '\0');
    while (!m_hasEnded && m_size < offset) {
        const auto count = ::read(m_stream.get(), block.data(), block.size());
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0)
            throw cannotBeRead(m_path, lastSystemError());
        m_hasEnded = count == 0;
        m_size += static_cast<std::size_t>(count);
        checkFileSize(m_path, m_size);
        if (!m_file.writeAll({block.data(), static_cast<std::size_t>(count)}))
            throw cannotBeSpooled(m_path);
    }
}

std::size_t InputFile::read(std::size_t offset, std::size_t count, std::string& bytes)
{
    if (isStream())
        spoolTo(offset + count);
    const auto before = bytes.size();
    bytes.resize(before + count);
    std::size_t done = 0;
    while (done < count) {
        const auto got = pread(m_file.get(), &bytes[before + done], count - done, static_cast<off_t>(offset + done));
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            throw cannotBeRead(m_path, lastSystemError());
        done += static_cast<std::size_t>(std::max<ssize_t>(got, 0));
    }
    bytes.resize(before + done);
    checkFileSize(m_path, offset + done);
    return done;
}

std::string InputFile::start(std::size_t count)
{
    std::string bytes;
    read(0, count, bytes);
    return bytes;
}

std::string InputFile::whole()
{
    if (isStream())
        spoolTo(limits::fileBytes + 1);
    lseek(m_file.get(), 0, SEEK_SET);
    auto bytes = m_file.tryReadUpTo(limits::fileBytes + 1);
    if (!bytes)
        throw cannotBeRead(m_path, lastSystemError());
    checkFileSize(m_path, bytes->size());
    return std::move(*bytes);
}

} // namespace npuscope
