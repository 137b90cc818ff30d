#include "core/run/latency_tally.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace npuscope {
namespace {

/// A positive float's bits rise with its value, so its exponent and first ten binary digits number its bucket.
constexpr unsigned droppedDigits = 13;

std::uint32_t bucketOf(double milliseconds)
{
    return std::bit_cast<std::uint32_t>(static_cast<float>(milliseconds)) >> droppedDigits;
}

double middleOfBucket(std::uint32_t bucket)
{
    return std::bit_cast<float>(bucket << droppedDigits | 1U << (droppedDigits - 1));
}

} // namespace

void LatencyTally::Stretch::include(Point sample)
{
    if (sample.y < fastest.y)
        fastest = sample;
    if (sample.y > slowest.y)
        slowest = sample;
}

void LatencyTally::add(double milliseconds)
{
    m_fastest = m_count == 0 ? milliseconds : std::min(m_fastest, milliseconds);
    m_slowest = std::max(m_slowest, milliseconds);
    addToBuckets(milliseconds);
    addToStretches({static_cast<double>(m_count + 1), milliseconds});
    const double meanBefore = m_count == 0 ? milliseconds : mean();
    ++m_count;
    m_sum += milliseconds;
    // Welford's method, which loses no digits to the size of the mean.
    m_squaredDeviations += (milliseconds - meanBefore) * (milliseconds - mean());
}

void LatencyTally::addToBuckets(double milliseconds)
{
    constexpr double aNanosecond = 1e-6;
    const auto bucket = bucketOf(std::max(milliseconds, aNanosecond));
    if (m_buckets.empty())
        m_firstBucket = bucket;
    if (bucket < m_firstBucket) {
        m_buckets.insert(m_buckets.begin(), m_firstBucket - bucket, 0);
        m_firstBucket = bucket;
    }
    if (bucket - m_firstBucket >= m_buckets.size())
        m_buckets.resize(bucket - m_firstBucket + 1);
    ++m_buckets[bucket - m_firstBucket];
}

void LatencyTally::addToStretches(Point sample)
{
    constexpr std::size_t mostStretches = 400;
    if (m_count < m_stretches.size() * m_stretchLength) {
        m_stretches.back().include(sample);
        return;
    }
    if (m_stretches.size() == mostStretches) {
        for (std::size_t pair = 0; pair < mostStretches / 2; ++pair) {
            auto both = m_stretches[2 * pair];
            both.include(m_stretches[2 * pair + 1].fastest);
            both.include(m_stretches[2 * pair + 1].slowest);
            m_stretches[pair] = both;
        }
        m_stretches.resize(mostStretches / 2);
        m_stretchLength *= 2;
    }
    m_stretches.push_back({sample, sample});
}

double LatencyTally::standardDeviation() const
{
    return std::sqrt(m_squaredDeviations / static_cast<double>(m_count - 1));
}

double LatencyTally::quantile(double fraction) const
{
    double samplesBelow = fraction * static_cast<double>(m_count - 1);
    for (const auto [time, count] : frequencies()) {
        samplesBelow -= count;
        if (samplesBelow < 0)
            return time;
    }
    return m_slowest;
}

std::vector<Point> LatencyTally::frequencies() const
{
    std::vector<Point> points;
    for (std::uint32_t index = 0; index < m_buckets.size(); ++index) {
        if (m_buckets[index] > 0)
            points.push_back({std::clamp(middleOfBucket(m_firstBucket + index), m_fastest, m_slowest),
                              static_cast<double>(m_buckets[index])});
    }
    return points;
}

std::vector<Point> LatencyTally::extremes() const
{
    std::vector<Point> points;
    for (const auto& [fastest, slowest] : m_stretches) {
        points.push_back(fastest.x < slowest.x ? fastest : slowest);
        if (fastest.x != slowest.x)
            points.push_back(fastest.x < slowest.x ? slowest : fastest);
    }
    return points;
}

} // namespace npuscope
