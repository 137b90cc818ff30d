#include "core/text/text_decoder.h"

#include <QStringDecoder>
#include <QStringEncoder>

namespace npuscope {

struct TextDecoder::Converters {
    explicit Converters(QStringConverter::Encoding encoding)
        : fromFile(encoding)
    {
    }

    QStringDecoder fromFile;
    QStringEncoder toUtf8{QStringConverter::Utf8};
};

TextDecoder::TextDecoder(std::string_view start)
{
    if (const auto encoding = QStringConverter::encodingForData(QByteArrayView(start)))
        m_converters = std::make_unique<Converters>(*encoding);
}

TextDecoder::~TextDecoder() = default;

std::string TextDecoder::decode(std::string_view bytes)
{
    if (!m_converters || bytes.empty())
        return std::string(bytes);
    const QString text = m_converters->fromFile(QByteArrayView(bytes));
    const QByteArray utf8 = m_converters->toUtf8(text);
    return utf8.toStdString();
}

} // namespace npuscope
