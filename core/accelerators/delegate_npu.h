#pragma once

#include "core/accelerators/accelerator.h"
#include "core/run/npu_spec.h"

/// What NPUs have in common that show nothing of themselves but a TFLite delegate. They give latency and node times.
namespace npuscope {

/// From resources/chips.
struct DelegateNpuProfile {
    struct Soc {
        std::string name;
        /// The device tree's names for it.
        std::vector<std::string> compatible;
    };

    NpuSpec npu;
    std::vector<Soc> socs;
    std::string device;
    std::string driver;
    /// The `status` files of the NPU's node in the device tree.
    std::vector<std::string> statusFiles;
    /// The delegate's file name, and the part of it by which a copy under another name is known.
    std::string delegate;
    std::string delegateMark;
    std::string delegateRemedy;
    /// What to do when the delegate takes no operator.
    std::string conversionRemedy;

    static DelegateNpuProfile parse(std::string_view text);
    bool isOwnDelegate(const std::string& path) const;
};

/// What keeps a board of the profile's from using its NPU with the delegate at `delegate`.
std::optional<Problem> findDelegateObstacle(const DelegateNpuProfile& profile, const Json& facts,
                                            const std::string& delegate);

/// Knows its boards by their SoC, because images install a delegate on chips without the NPU too.
class DelegateNpuFamily : public AcceleratorFamily {
public:
    virtual const DelegateNpuProfile& profile() const = 0;

    FactsToAsk factsToAsk() const override;
    void readFacts(const Json& facts, BoardInfo& board) const override;
};

class DelegateNpuRecord : public AcceleratorRecord {
public:
    explicit DelegateNpuRecord(const DelegateNpuProfile& profile)
        : m_profile(profile)
    {
    }

    void describe(Result& result, const Run& run) const override;
    std::string whyMissing(std::string_view metric, const Run& run) const override;
    void addCaveats(Result& result, const Run& run) const override;

protected:
    /// False for a run on the CPU, or with another delegate that the user named.
    bool usesOwnDelegate(const Run& run) const;

private:
    const DelegateNpuProfile& m_profile;
};

} // namespace npuscope
