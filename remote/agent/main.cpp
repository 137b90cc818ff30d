#include "remote/agent/supervisor.h"

#include <csignal>
#include <cstdio>

int main(int argc, char** argv)
{
    using namespace npuscope::agent;
    if (argc != 2) {
        static_cast<void>(std::fputs("usage: npuscope-agent CACHE_FOLDER\nnpuscope starts this program.\n", stderr));
        return 2;
    }
    // A write then fails with an error that can be reported.
    for (const int number : {SIGPIPE, SIGXFSZ})
        static_cast<void>(std::signal(number, SIG_IGN));
    try {
        HostChannel host;
        Supervisor(host, argv[1]).serve();
    } catch (const HostGone&) {
        return 0;
    } catch (const std::exception& exception) {
        static_cast<void>(std::fprintf(stderr, "npuscope-agent: %s\n", exception.what()));
        return 1;
    }
}
