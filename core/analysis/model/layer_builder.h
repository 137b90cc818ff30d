#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// Fills `result.layers` in preorder, starting with the model.
class LayerBuilder {
public:
    explicit LayerBuilder(Result& result);

    /// A part that has cycles gets its time and utilisation from them. Returns its index.
    int add(Layer layer, Layer::Level level, int parent);
    void addRemainder(int parent, const char* what, MetricName metric, const Value& amount,
                      const char* name = "Not attributed");
    /// A remainder that nothing is known to account for.
    void addGap(int parent, const char* what, MetricName metric, const Value& amount);
    /// Once the model has its time or its cycles. Where parts exceed their whole, shares are of the parts' sum.
    void addShares();

    Layer& operator[](int index) { return m_layers[index]; }
    const Value& millisecondsPerCycle() const { return m_millisecondsPerCycle; }

private:
    Result& m_result;
    std::vector<Layer>& m_layers;
    Value m_millisecondsPerCycle;
};

/// Each part's `share` and `cumulative_share`, from the parts' sizes.
void setShares(std::vector<Layer>& layers);

} // namespace npuscope
