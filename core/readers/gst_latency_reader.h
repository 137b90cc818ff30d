#pragma once

#include "core/run/pipeline_records.h"

#include <map>
#include <unordered_map>

namespace npuscope {

/// Turns the text of GStreamer's latency tracer, split anywhere, into `tracer_records` events.
class TracerReader {
public:
    /// Throws BadInput past the limit of a line, of pads or of samples.
    void feed(std::string_view bytes);
    /// Reads a last line that has no line end.
    void finish();
    /// All that was read since the last call, in one event.
    std::optional<Event> take();
    /// The lines since the last call in which GStreamer or an edgeai application describes the run.
    std::string takeOutput();

    std::size_t wholeRecords() const { return m_wholeRecords; }
    /// 0 if there is none.
    std::size_t firstDamagedLine() const { return m_firstDamagedLine; }

private:
    struct TextHash {
        using is_transparent = void; // NOLINT(readability-identifier-naming)
        std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
    };

    void readLine(std::string_view line);
    void readDescriptionLine(std::string_view line);
    void keep(std::string_view line);
    bool readRecord(std::string_view line, std::size_t start);
    PackedPad* padNamedBy(std::string_view names);
    void checkLength(std::size_t length) const;

    std::string m_partialLine;
    std::vector<PackedPad> m_pads;
    /// Indices into `m_pads`: by element, pad and source, and by a record's text before its numbers, which is then
    /// parsed only once.
    std::map<PadKey, std::size_t> m_byKey;
    std::unordered_map<std::string, std::size_t, TextHash, std::equal_to<>> m_byText;
    /// The lines so far of a pipeline's description that has not ended.
    std::string m_description;
    std::string m_output;
    std::size_t m_outputBytes = 0;
    std::size_t m_lines = 0;
    std::size_t m_wholeRecords = 0;
    std::size_t m_newlyDamaged = 0;
    std::size_t m_firstDamagedLine = 0;
};

/// Whether the text holds a record, whole or not, or the lines with which the tracer starts.
bool looksLikeTracerLog(std::string_view start);

} // namespace npuscope
