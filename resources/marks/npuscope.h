// Names a program's frames and stages for npuscope. Copy this file into the program; it needs C++11 and Linux.
//
//     npuscope::frame();                          // a frame starts here
//     npuscope::Stage stage("tracking");          // until the end of the scope
//     npuscope::Model call("/opt/net.tflite");    // one call of this model, likewise
//
// The marks do nothing unless npuscope started the program. They never block, throw or change errno.
#pragma once

#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <string>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace npuscope {
namespace marks {

enum { MaxNameBytes = 1000 };

class KeptErrno {
public:
    ~KeptErrno() { errno = m_value; }

private:
    int m_value = errno;
};

/// It has no destructor, so that marks work until the program's very end.
class Output {
public:
    Output()
    {
        const KeptErrno kept;
        const char* path = std::getenv("NPUSCOPE_TRACE");
        // A FIFO that its writer has open for reading too cannot raise SIGPIPE.
        m_descriptor = path ? ::open(path, O_RDWR | O_NONBLOCK | O_APPEND | O_CLOEXEC) : -1;
        if (m_descriptor >= 0 && ::fstat(m_descriptor, &m_status) != 0)
            m_descriptor = -1;
    }

    bool isOn() const { return m_descriptor >= 0; }

    /// One write, well below PIPE_BUF, so that it is never mixed with another process's.
    void call(long long start, long long end, const char* kind, const char* name)
    {
        const KeptErrno kept;
        static thread_local long namedThread = 0;
        const long process = ::getpid();
        const long thread = ::syscall(SYS_gettid);
        // A forked child inherits a count that is its parent's to report.
        if (m_process.exchange(process) != process)
            m_dropped = 0;
        const long dropped = m_dropped.exchange(0);

        char text[MaxNameBytes + 400];
        int size = 0;
        if (dropped > 0)
            size += std::snprintf(text, sizeof text, "M %ld dropped %ld\n", process, dropped);
        if (namedThread != thread) {
            char threadName[17] = {};
            ::prctl(PR_GET_NAME, threadName, 0, 0, 0);
            size += std::snprintf(text + size, sizeof text - size, "T %ld %ld ", process, thread);
            size += endLine(text + size, threadName);
        }
        size += std::snprintf(text + size, sizeof text - size, "C %ld %ld %lld %lld %lld 1 %s ", process, thread, start,
                              end, end - start, kind);
        size += endLine(text + size, name);

        if (isStillOpen() && ::write(m_descriptor, text, size) == size)
            namedThread = thread;
        else
            m_dropped += dropped + 1;
    }

private:
    static int endLine(char* target, const char* name)
    {
        const char* source = *name ? name : "unnamed";
        int size = 0;
        for (; source[size]; ++size)
            target[size] = static_cast<unsigned char>(source[size]) < ' ' || source[size] == 0x7f ? ' ' : source[size];
        target[size] = '\n';
        return size + 1;
    }

    /// A program may close all its descriptors, and get the same number for a file of its own.
    bool isStillOpen() const
    {
        struct stat status = {};
        return ::fstat(m_descriptor, &status) == 0 && status.st_ino == m_status.st_ino
            && status.st_dev == m_status.st_dev;
    }

    int m_descriptor = -1;
    struct stat m_status = {};
    std::atomic<long> m_process{0};
    std::atomic<long> m_dropped{0};
};

inline Output& output()
{
    static Output instance;
    return instance;
}

/// In nanoseconds.
inline long long now()
{
    timespec time = {};
    ::clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

class Span {
public:
    Span(const Span&) = delete;
    Span& operator=(const Span&) = delete;

protected:
    Span(const char* kind, const char* name, bool isPath)
        : m_kind(output().isOn() ? kind : nullptr)
    {
        if (!m_kind)
            return;
        const KeptErrno kept;
        char path[PATH_MAX];
        keepName(!name ? "" : isPath && *name != '/' && ::realpath(name, path) ? path : name);
        m_start = now();
    }

    ~Span()
    {
        if (m_kind)
            output().call(m_start, now(), m_kind, m_name);
    }

private:
    /// A long name is cut between UTF-8 characters.
    void keepName(const char* name)
    {
        std::size_t size = 0;
        while (size < MaxNameBytes && name[size])
            ++size;
        while (size > 0 && (name[size] & 0xc0) == 0x80)
            --size;
        std::memcpy(m_name, name, size);
        m_name[size] = '\0';
    }

    const char* m_kind;
    long long m_start = 0;
    char m_name[MaxNameBytes + 1];
};

} // namespace marks

/// A new frame starts now.
inline void frame()
{
    if (!marks::output().isOn())
        return;
    const long long time = marks::now();
    marks::output().call(time, time, "frame", "frame");
}

/// A named part of the frame. Stages may contain stages and model calls.
class Stage : marks::Span {
public:
    explicit Stage(const char* name)
        : Span("stage", name, false)
    {
    }
    explicit Stage(const std::string& name)
        : Stage(name.c_str())
    {
    }
};

/// One call of the model in this file. It must not contain other marks.
class Model : marks::Span {
public:
    explicit Model(const char* path)
        : Span("model", path, true)
    {
    }
    explicit Model(const std::string& path)
        : Model(path.c_str())
    {
    }
};

} // namespace npuscope
