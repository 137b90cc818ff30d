#pragma once

#include "core/run/launch.h"

namespace npuscope {

/// Replaces passwords by "***": those in URLs, as in rtsp://user:PASSWORD@host or ?password=PASSWORD, and those in
/// GStreamer's properties, as in user-pw=PASSWORD.
class PasswordMask {
public:
    /// Notes the passwords in one argument or variable, so that they are also known where a program prints them alone.
    void learn(std::string_view word);
    /// Likewise for all of a launch. Throws BadInput for an open quote.
    void learn(const Launch& launch);

    /// For names and records, in which only a password's place marks it.
    std::string mask(std::string_view text) const;
    /// Masks every text inside.
    Json maskTexts(const Json& json) const;
    /// For what a program prints, where a known password is masked wherever it stands, unless it is very short.
    std::string maskOutput(std::string_view text) const;
    /// As a run file may hold it: masked, and without its variables, which may hold any secret.
    Launch maskLaunch(Launch launch) const;

private:
    /// Longest first, since one may hold another.
    std::vector<std::string> m_passwords;
};

/// Holds back a stream's unfinished line, since a password may arrive in two pieces.
class WholeLines {
public:
    /// Returns what is ready, which may be nothing.
    std::string add(std::string_view bytes);
    std::string takeRest();

private:
    std::string m_rest;
};

} // namespace npuscope
