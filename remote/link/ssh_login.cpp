#include "remote/link/ssh_steps.h"

#include "core/text/strings.h"

#include <libssh/callbacks.h>

#include <cstring>

#include <unistd.h>

namespace npuscope::ssh {
namespace {

constexpr int passwordAttempts = 3;

std::string userOf(ssh_session session)
{
    char* text = nullptr;
    if (ssh_options_get(session, SSH_OPTIONS_USER, &text) != SSH_OK)
        return {};
    std::string user = text;
    ssh_string_free_char(text);
    return user;
}

class Login {
public:
    Login(ssh_session session, const std::string& host, const SshOptions& options)
        : m_session(session)
        , m_options(options)
        , m_account(userOf(session) + "@" + host)
    {
    }

    void run()
    {
        // A stock board lets root in on this first request, which is also what makes the server list its methods.
        if (succeeded(ssh_userauth_none(m_session, nullptr)))
            return;
        if (offers(SSH_AUTH_METHOD_PUBLICKEY) && (tryIdentityFile() || tryAgentAndDefaultKeys()))
            return;
        for (int attempt = 0; attempt < passwordAttempts && !m_declined; ++attempt) {
            m_wasAsked = false;
            if (offers(SSH_AUTH_METHOD_INTERACTIVE) && tryInteractive())
                return;
            if (!m_wasAsked && offers(SSH_AUTH_METHOD_PASSWORD) && tryPassword())
                return;
            if (!m_wasAsked)
                break;
        }
        throw refusal();
    }

private:
    bool offers(unsigned method) const
    {
        return (static_cast<unsigned>(ssh_userauth_list(m_session, nullptr)) & method) != 0;
    }

    bool succeeded(int result) const
    {
        if (result == SSH_AUTH_ERROR || result == SSH_AUTH_AGAIN)
            throw Failure("login-refused",
                          "The server broke off the login of " + m_account + ": " + ssh_get_error(m_session),
                          "Try again. If ssh-agent holds many keys, name the right key file.");
        return result == SSH_AUTH_SUCCESS;
    }

    std::optional<std::string> ask(const std::string& question, bool mayEcho)
    {
        auto answer = m_options.prompts.ask ? m_options.prompts.ask(question, mayEcho) : std::nullopt;
        m_wasAsked = true;
        m_declined = !answer;
        return answer;
    }

    static int askPassphrase(const char*, char* buffer, std::size_t size, int, int, void* self)
    {
        auto& login = *static_cast<Login*>(self);
        const auto& file = login.m_options.identityFile;
        const auto& ask = login.m_options.prompts.ask;
        const auto answer =
            ask ? ask("Passphrase for " + (file.empty() ? "your SSH key" : file) + ":", false) : std::nullopt;
        if (!answer || answer->size() >= size)
            return SSH_ERROR;
        std::memcpy(buffer, answer->c_str(), answer->size() + 1);
        return SSH_OK;
    }

    bool tryIdentityFile()
    {
        const auto& file = m_options.identityFile;
        if (file.empty())
            return false;
        ssh_key rawKey = nullptr;
        if (ssh_pki_import_privkey_file(file.c_str(), nullptr, askPassphrase, this, &rawKey) != SSH_OK) {
            const bool isReadable = access(file.c_str(), R_OK) == 0;
            throw BadInput("bad-identity",
                           "The key file " + file
                               + (isReadable ? " is not a private key, or its passphrase was not given correctly."
                                             : " cannot be read."),
                           "Name the private key, not its .pub file.");
        }
        const std::unique_ptr<ssh_key_struct, decltype(&ssh_key_free)> key(rawKey, ssh_key_free);
        return succeeded(ssh_userauth_publickey(m_session, nullptr, key.get()));
    }

    bool tryAgentAndDefaultKeys()
    {
        // libssh keeps the pointer, so an empty set that outlives the session takes this one's place afterwards.
        static ssh_callbacks_struct none{.size = sizeof none};
        ssh_callbacks_struct callbacks{.size = sizeof callbacks, .userdata = this, .auth_function = askPassphrase};
        ssh_set_callbacks(m_session, &callbacks);
        const int result = ssh_userauth_publickey_auto(m_session, nullptr, nullptr);
        ssh_set_callbacks(m_session, &none);
        return ssh_is_connected(m_session) != 0 ? result == SSH_AUTH_SUCCESS : succeeded(result);
    }

    bool tryInteractive()
    {
        int result = ssh_userauth_kbdint(m_session, nullptr, nullptr);
        for (; result == SSH_AUTH_INFO; result = ssh_userauth_kbdint(m_session, nullptr, nullptr)) {
            const char* instruction = ssh_userauth_kbdint_getinstruction(m_session);
            for (int index = 0; index < ssh_userauth_kbdint_getnprompts(m_session); ++index) {
                char mayEcho = 0;
                const char* prompt = ssh_userauth_kbdint_getprompt(m_session, index, &mayEcho);
                const auto answer =
                    ask(printable(
                            joined({"(" + m_account + ")", instruction ? instruction : "", prompt ? prompt : ""}, " ")),
                        mayEcho != 0);
                if (!answer)
                    return false;
                ssh_userauth_kbdint_setanswer(m_session, index, answer->c_str());
            }
        }
        return succeeded(result);
    }

    bool tryPassword()
    {
        const auto password = ask("Password for " + m_account + ":", false);
        return password && succeeded(ssh_userauth_password(m_session, nullptr, password->c_str()));
    }

    Failure refusal() const
    {
        const bool takesPasswords = offers(SSH_AUTH_METHOD_PASSWORD) || offers(SSH_AUTH_METHOD_INTERACTIVE);
        return {"login-refused", "The board refused the login of " + m_account + ".",
                takesPasswords
                    ? "Check the user name and password, or name a key file that the board accepts."
                    : "It accepts only keys: check the user name, and name a key file or add the key to ssh-agent."};
    }

    ssh_session m_session;
    const SshOptions& m_options;
    std::string m_account;
    bool m_wasAsked = false;
    bool m_declined = false;
};

} // namespace

void logIn(ssh_session session, const std::string& host, const SshOptions& options)
{
    Login(session, host, options).run();
}

} // namespace npuscope::ssh
