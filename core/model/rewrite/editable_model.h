#pragma once

#include "core/model/rewrite/flat_table.h"

#include <map>
#include <optional>

namespace npuscope {

/// New values for some fields of a table, by slot. A float is given by its bits.
using FlatFields = std::map<int, std::uint64_t>;

struct EditableTensor {
    /// Absent for a constant that a change has added.
    FlatTable stored;
    std::string_view name;
    std::string type;
    std::vector<int> shape;
    bool hasOneScale = false;
    bool isConstant = false;
    /// Of a constant that the file holds.
    std::string_view data;
    /// Of one that has been added.
    std::vector<int> addedValues;
};

/// An operator's builtin options after a change. The fields that it does not name stay as they are stored.
struct EditedOptions {
    /// The table's number in the schema's union, and its layout as in tflite_slots.h.
    int kind = 0;
    std::string_view layout;
    FlatFields fields;
    /// Replaces the list in the first slot, unless it is empty.
    std::vector<int> list;
};

struct EditableOperator {
    /// Absent for one that a change has added, which has a `code` and a `version` instead.
    FlatTable stored;
    std::string type;
    /// An optional input that is left out is -1.
    std::vector<int> inputs;
    std::vector<int> outputs;
    std::optional<EditedOptions> editedOptions;
    int code = 0;
    int version = 1;

    FlatTable storedOptions() const;
};

/// The main subgraph of a TFLite file, open to change. It refers to the file's bytes, which must outlive it. Tensors
/// keep their indexes, also once nothing uses them, since other parts of a file may hold such indexes.
struct EditableModel {
    /// Throws Failure for a file that is damaged, or that no change can be trusted on.
    explicit EditableModel(std::string_view bytes);

    std::string_view file;
    std::vector<EditableTensor> tensors;
    /// In the order in which they run.
    std::vector<EditableOperator> operators;
    std::vector<int> inputs;
    std::vector<int> outputs;
    /// What the signatures must follow: for a tensor that the file has as an input or output, the one that has taken
    /// its place, or -1 for none.
    std::map<int, int> movedInputs;
    std::map<int, int> movedOutputs;

    /// Returns the index of a new int32 vector.
    int addConstant(const std::vector<int>& values);
    /// For each tensor, how many operators read it, plus one if it is an output.
    std::vector<int> countReaders() const;
    /// For each tensor, the index of the operator that writes it, or -1.
    std::vector<int> findWriters() const;
    /// "CONV_2D (operator 12, conv2d_21)"
    std::string describeOperator(std::size_t index) const;
};

/// The file with its changes, and with everything else as it was. Throws Failure.
std::string writeModel(const EditableModel& model);

} // namespace npuscope
