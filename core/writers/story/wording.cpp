#include "core/writers/story/wording.h"

#include "core/store/board_config.h"
#include "core/text/numbers.h"
#include "core/text/prose.h"
#include "core/text/strings.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>
#include <utility>

namespace npuscope::story {
namespace {

bool isForToolUsers(const std::string& sentence)
{
    static const QRegularExpression pattern(QStringLiteral(
        R"((^|[\s(])--[a-z]|npuscope-cli|\b[A-Z]\w+ (view|tab|page|pane)\b|What if|Try changes|under Options|[Cc]hoose [A-Z])"));
    return pattern.match(QString::fromStdString(sentence)).hasMatch();
}

void addTexts(std::vector<std::string>& texts, const Statements& body)
{
    for (const auto& figure : body.figures)
        texts.insert(texts.end(), {figure.value, figure.label});
    for (const auto& item : body.items)
        texts.insert(texts.end(), {item.lead, item.text, item.aside});
}

void addTexts(std::vector<std::string>& texts, const Table& table)
{
    std::ranges::transform(table.columns, std::back_inserter(texts), &Column::title);
    for (const auto& row : table.rows)
        std::ranges::transform(row.cells, std::back_inserter(texts), &Cell::text);
}

} // namespace

std::string plainSentences(const std::string& text)
{
    auto sentences = sentencesOf(text);
    std::erase_if(sentences, isForToolUsers);
    return joined(sentences, " ");
}

void moveJargonToNotes(Slide& slide)
{
    for (auto* caption : {&slide.figure.subtitle, &slide.figure.warning}) {
        if (auto plain = plainSentences(*caption); plain != *caption)
            addNote(slide, std::exchange(*caption, std::move(plain)));
    }
}

void addNote(Slide& slide, const std::string& paragraph)
{
    slide.notes = joined({slide.notes, printable(paragraph)}, "\n");
}

std::string textOn(const Slide& slide)
{
    std::vector texts{slide.figure.title, slide.figure.subtitle, slide.figure.warning};
    if (const auto* statements = std::get_if<Statements>(&slide.body))
        addTexts(texts, *statements);
    if (const auto* table = std::get_if<Table>(&slide.body))
        addTexts(texts, *table);
    if (const auto* bars = std::get_if<BarChart>(&slide.figure.chart)) {
        for (const auto& row : bars->rows)
            texts.insert(texts.end(), {row.label, row.endLabel});
    }
    return joined(texts, "\n");
}

std::string placeOf(const Result& result)
{
    if (result.board.npu && !result.board.soc.empty())
        return "the " + result.board.soc;
    if (result.target == BoardConfig{.address = "local"}.displayName())
        return "the development computer";
    if (result.source == RunSource::Log)
        return result.npu.name.empty() ? "the logged device" : "the " + result.npu.name;
    // These targets are a chip's name, and then in brackets where the figures are from.
    if (result.source == RunSource::Estimate || result.source == RunSource::Report)
        return "the " + result.target.substr(0, result.target.find(" ("));
    return result.target;
}

std::string nameOfPart(const FrameTime& frame, const std::string& part)
{
    return std::ranges::count(frame.functions, part, &FunctionTime::label) > 0 ? "the function " + part : part;
}

std::string describeFps(const Value& rate)
{
    return formatNumber(rate.orZero(), 1) + " FPS";
}

std::string countedInWords(std::size_t count, const std::string& noun)
{
    constexpr std::array numbers{"no", "one", "two", "three", "four"};
    if (count >= numbers.size())
        return formatCounted(count, noun);
    return std::string(numbers.at(count)) + " " + noun + (count == 1 ? "" : "s");
}

} // namespace npuscope::story
