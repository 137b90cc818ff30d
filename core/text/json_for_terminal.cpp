#include "core/text/json_for_terminal.h"

#include "core/text/strings.h"

#include <QString>

namespace npuscope {

std::string withControlsEscaped(const std::string& json)
{
    QString escaped;
    for (const QChar character : QString::fromStdString(json)) {
        // Line ends stand between values. Within a string, JSON has escaped all that comes before the space.
        if (character > u' ' && isControl(character.unicode()))
            escaped += QString::asprintf("\\u%04x", character.unicode());
        else
            escaped += character;
    }
    return escaped.toStdString();
}

} // namespace npuscope
