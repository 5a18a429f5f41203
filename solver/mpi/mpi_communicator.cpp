// Communicator and MessageChannel over MPI.
#include "mpi/module.hpp"
#include "mpi/mpi_transport.hpp"

namespace halocline {
namespace {

// MPI's counts are ints, so a large message is sent in several chunks.
template <typename Byte>
std::vector<std::span<Byte>> split_message(std::span<Byte> message) {
  constexpr std::size_t max_chunk_bytes = 1 << 30;
  std::vector<std::span<Byte>> chunks;
  for (std::size_t first = 0; first < message.size(); first += max_chunk_bytes) {
    chunks.push_back(message.subspan(first, std::min(max_chunk_bytes, message.size() - first)));
  }
  return chunks;
}

class MpiChannel final : public MessageChannel {
 public:
  MpiChannel(MpiTransport& transport, int peer_rank, int tag)
      : transport_(transport), peer_rank_(peer_rank), tag_(tag) {}
  ~MpiChannel() override { finish_sending(); }

  void send(std::span<const std::byte> message) override {
    for (const auto chunk : split_message(message))
      pending_sends_.push_back(transport_.start_sending(chunk, peer_rank_, tag_));
  }
  void finish_sending() override {
    for (MPI_Request request : std::exchange(pending_sends_, {})) transport_.wait_for_request(request);
  }
  void receive(std::span<std::byte> message) override {
    for (const auto chunk : split_message(message)) transport_.receive(chunk, peer_rank_, tag_);
  }
  void interrupt() override { transport_.announce_failure(); }

 private:
  MpiTransport& transport_;
  int peer_rank_;
  int tag_;
  std::vector<MPI_Request> pending_sends_;
};

class MpiCommunicator final : public Communicator {
 public:
  [[nodiscard]] int rank() const override { return transport_.rank(); }
  [[nodiscard]] int count() const override { return transport_.count(); }

  std::vector<Bytes> all_gather_bytes(Bytes local) override {
    const std::vector<int> sizes = transport_.all_gather_integer(static_cast<int>(local.size()));
    if (std::ranges::contains(sizes, finalized_marker)) throw Interrupted{};
    const Bytes all = transport_.all_gather_bytes(local, sizes);
    std::vector<Bytes> parts;
    auto next = all.begin();
    for (const int size : sizes) {
      parts.emplace_back(next, next + size);
      next += size;
    }
    return parts;
  }

  std::unique_ptr<MessageChannel> open_channel(int peer_rank, int tag) override {
    return std::make_unique<MpiChannel>(transport_, peer_rank, tag);
  }

  // A collective call cannot be cancelled, so this rank joins those that other ranks start until all have finalized.
  void finalize(bool has_failed) override {
    if (has_failed) transport_.announce_failure();
    while (std::ranges::count(transport_.all_gather_integer(finalized_marker), finalized_marker) < count()) {
    }
  }

 private:
  static constexpr int finalized_marker = -1;  // in place of a size

  MpiTransport transport_;
};

}  // namespace

}  // namespace halocline

halocline::Communicator* halocline_create_mpi_communicator() { return new halocline::MpiCommunicator; }
