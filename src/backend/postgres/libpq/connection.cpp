#include "backend/postgres/libpq/connection.h"

#include <charconv>
#include <mutex>

#include "platform/socket.h"

namespace dbparallel::postgres {
namespace {

constexpr std::size_t kBloatingBytes = std::size_t{2} << 20;

/// A connection with less than this to read needs no turn. With more, one read may take in a whole message.
constexpr std::size_t kSmallInputBytes = 32 << 10;

Notice notice_of(const PGresult& result) {
  return {.level = diagnostic(result, PG_DIAG_SEVERITY_NONLOCALIZED),
          .code = diagnostic(result, PG_DIAG_SQLSTATE),
          .message = diagnostic(result, PG_DIAG_MESSAGE_PRIMARY),
          .detail = diagnostic(result, PG_DIAG_MESSAGE_DETAIL),
          .hint = diagnostic(result, PG_DIAG_MESSAGE_HINT),
          .context = diagnostic(result, PG_DIAG_CONTEXT),
          .inner_query = diagnostic(result, PG_DIAG_INTERNAL_QUERY)};
}

TaskError error_of(const PGresult& result) {
  Notice report = notice_of(result);
  if (report.message.empty()) report.message = PQresultErrorMessage(&result);
  TaskError error{.code = std::string(report.code),
                  .message = report.text(),
                  .position = static_cast<int>(to_number(diagnostic(result, PG_DIAG_STATEMENT_POSITION)))};
  if (error.code == "40001" || error.code == "40P01") error.kind = TaskError::Kind::Transient;
  // A syntax error, or a chunk that wrote outside its range.
  if (error.code == "42601" || error.code == "DP005") error.kind = TaskError::Kind::Permanent;
  return error;
}

}  // namespace

/// Shared with the login thread and with callers up the stack, which must know if the connection is gone.
struct Connection::Link {
  std::mutex mutex;
  Connection* connection = nullptr;
  std::variant<ConnectionHandle, SessionRefused> login;
};

Connection::Connection(EventLoop& loop, Parameters parameters, Listener listener, ReadTurns* turns)
    : loop_(loop), listener_(std::move(listener)), link_(std::make_shared<Link>()), turns_(turns) {
  link_->connection = this;
  login_thread_ = std::thread([link = link_, parameters = std::move(parameters), &loop] {
    link->login = log_in(parameters);
    const std::scoped_lock lock(link->mutex);
    if (link->connection == nullptr) return;
    loop.post([link] {
      if (link->connection != nullptr) link->connection->on_login(std::move(link->login));
    });
  });
}

Connection::~Connection() {
  if (login_thread_.joinable()) login_thread_.detach();
  const std::scoped_lock lock(link_->mutex);
  link_->connection = nullptr;
}

void Connection::on_login(std::variant<ConnectionHandle, SessionRefused> result) {
  // Its exit frees OpenSSL's state, which must not race with the exit of a pump that is refused.
  login_thread_.join();
  try {
    if (const auto* handle = std::get_if<ConnectionHandle>(&result))
      socket_ = loop_.watch(PQsocket(handle->get()));
  } catch (const std::runtime_error&) {
    result = SessionRefused{
        .temporary = true,
        .error = {.code = "53000", .message = "the pump has too many open files; raise its ulimit -n"}};
  }
  if (auto* refused = std::get_if<SessionRefused>(&result)) {
    std::exchange(listener_.on_refused, nullptr)(std::move(*refused));
    return;
  }
  handle_ = std::get<ConnectionHandle>(std::move(result));
  PQsetNoticeReceiver(
      raw(),
      [](void* self, const PGresult* notice) {
        auto& connection = *static_cast<Connection*>(self);
        connection.note_message(PQresultMemorySize(notice));
        if (connection.listener_.on_notice) connection.listener_.on_notice(notice_of(*notice));
      },
      this);
  await_input();
  send_next();
}

void Connection::send(Query query) {
  queue_.push_back(std::move(query));
  send_next();
}

void Connection::send_next() {
  if (!socket_ || under_way_ || queue_.empty()) return;
  under_way_ = true;
  Query& query = queue_.front();
  const bool sent = !query.second_arguments.empty() ? transmit_twice(query)
                    : query.pipeline.empty()
                        ? transmit(std::move(query.sql), std::exchange(query.arguments, {}))
                        : transmit_pipeline(std::exchange(query.pipeline, {}));
  if (!sent) {
    lose();
    return;
  }
  if (query.by_row) PQsetSingleRowMode(raw());
  flush();
}

bool Connection::transmit(std::string sql, const std::vector<Argument>& arguments) {
  bloated_ = bloated_ || sql.size() > kBloatingBytes;
  if (arguments.empty()) {
    parsed_.clear();
    return PQsendQuery(raw(), sql.c_str()) != 0;
  }
  std::vector<const char*> values;
  std::vector<int> lengths;
  std::vector<int> formats;
  for (const auto& [bytes, is_binary] : arguments) {
    bloated_ = bloated_ || bytes.size() > kBloatingBytes;
    values.push_back(bytes.c_str());
    lengths.push_back(static_cast<int>(bytes.size()));
    formats.push_back(static_cast<int>(is_binary));
  }
  const auto count = static_cast<int>(arguments.size());
  if (sql == parsed_)
    return PQsendQueryPrepared(raw(), "", count, values.data(), lengths.data(), formats.data(), 0) != 0;
  parsed_ = std::move(sql);
  return PQsendQueryParams(raw(), parsed_.c_str(), count, nullptr, values.data(), lengths.data(),
                           formats.data(), 0) != 0;
}

bool Connection::transmit_pipeline(const std::vector<std::string>& statements) {
  parsed_.clear();
  if (PQenterPipelineMode(raw()) == 0) return false;
  for (const std::string& statement : statements) {
    bloated_ = bloated_ || statement.size() > kBloatingBytes;
    if (PQsendQueryParams(raw(), statement.c_str(), 0, nullptr, nullptr, nullptr, nullptr, 0) == 0)
      return false;
  }
  return PQpipelineSync(raw()) != 0;
}

bool Connection::transmit_twice(Query& query) {
  return PQenterPipelineMode(raw()) != 0 && transmit(query.sql, std::exchange(query.arguments, {})) &&
         PQpipelineSync(raw()) != 0 && transmit(query.sql, query.second_arguments) &&
         PQpipelineSync(raw()) != 0;
}

void Connection::flush() {
  const int unsent = PQflush(raw());
  if (unsent < 0) {
    lose();
  } else if (unsent > 0 && !std::exchange(flushing_, true)) {
    socket_->when_writable([this] {
      flushing_ = false;
      flush();
    });
  }
}

void Connection::await_input() {
  socket_->when_readable([this] { read_input(); });
}

bool Connection::awaits_turn() {
  if (turns_ == nullptr || !under_way_) return false;
  if (!ticket_) {
    if (platform::bytes_to_read(PQsocket(raw())) < kSmallInputBytes) return false;
    ticket_ = turns_->take_ticket([this] { await_input(); });
  }
  return !ticket_->use();
}

void Connection::note_message(std::size_t bytes) {
  bloated_ = bloated_ || bytes > kBloatingBytes;
  // A bloated connection keeps its turn, since its buffer is freed only when it closes.
  if (!bloated_) ticket_.reset();
  if (ticket_) ticket_->prolong();
}

void Connection::read_input() {
  const std::shared_ptr<Link> link = link_;
  // TLS may hold the rest of a record that libpq had no room for, and the socket would not show it.
  for (int reads = PQsslInUse(raw()) != 0 ? 3 : 1; reads > 0; --reads) {
    if (awaits_turn()) return;
    if (PQconsumeInput(raw()) == 0) {
      lose();
      return;
    }
    while (under_way_ && (copying_out_ ? read_copy_row() : read_result())) {
      if (link->connection == nullptr || !socket_) return;
    }
    if (!socket_) return;
    if (!under_way_) break;
  }
  await_input();
  bool notified = false;
  for (PGnotify* notification = nullptr; (notification = PQnotifies(raw())) != nullptr;
       PQfreemem(notification))
    notified = true;
  if (notified && listener_.on_notification) listener_.on_notification();
}

bool Connection::read_result() {
  if (PQisBusy(raw()) != 0) return false;
  const std::unique_ptr<PGresult, decltype(&PQclear)> result(PQgetResult(raw()), PQclear);
  if (PQstatus(raw()) == CONNECTION_BAD) {
    lose();
    return false;
  }
  if (!result && PQpipelineStatus(raw()) != PQ_PIPELINE_OFF) {
    // The pipeline's next statement begins.
    if (queue_.front().by_row) PQsetSingleRowMode(raw());
    return true;
  }
  if (!result || PQresultStatus(result.get()) == PGRES_PIPELINE_SYNC) {
    reads_second_ = !reads_second_ && !queue_.front().second_arguments.empty();
    if (!reads_second_) end_query();
    return true;
  }
  note_message(PQresultMemorySize(result.get()));
  const ExecStatusType status = PQresultStatus(result.get());
  if (status == PGRES_COPY_IN) {
    PQputCopyEnd(raw(), "a task has no client to copy from; use INSERT, or COPY from a file on the server");
    flush();
  } else if (status == PGRES_FATAL_ERROR || status == PGRES_BAD_RESPONSE) {
    if (!error_) error_ = error_of(*result);
    if (reads_second_) {
      lose();
      return false;
    }
    // The error may be the parser's. A second run would show that.
    if (queue_.front().second_arguments.empty()) parsed_.clear();
    if (queue_.front().on_error) queue_.front().on_error(*result);
  } else if (status != PGRES_PIPELINE_ABORTED) {
    copying_out_ = status == PGRES_COPY_OUT;
    if (queue_.front().on_result) queue_.front().on_result(*result);
  }
  return true;
}

void Connection::end_query() {
  PQexitPipelineMode(raw());
  const Query query = std::move(queue_.front());
  queue_.pop_front();
  const std::shared_ptr<Link> link = link_;
  under_way_ = false;
  if (auto error = std::exchange(error_, std::nullopt); query.on_done) query.on_done(std::move(error));
  if (link->connection != nullptr) send_next();
}

bool Connection::read_copy_row() {
  char* row = nullptr;
  const int length = PQgetCopyData(raw(), &row, 1);
  const std::unique_ptr<char, decltype(&PQfreemem)> owned(row, PQfreemem);
  copying_out_ = length >= 0;
  if (length > 0) note_message(static_cast<std::size_t>(length));
  if (length > 0 && queue_.front().on_copy_row)
    queue_.front().on_copy_row({row, static_cast<std::size_t>(length)});
  return length != 0;
}

void Connection::lose() {
  const std::string reason = error_ ? error_->message : PQerrorMessage(raw());
  abandon(reason.substr(0, reason.find('\n')));
}

void Connection::abandon(const std::string& reason) {
  socket_.reset();
  ticket_.reset();
  loss_ =
      loop_.after(Duration::zero(), [this, reason] { std::exchange(listener_.on_lost, nullptr)(reason); });
}

std::string literal(std::string_view text) {
  std::string quoted = "E'";
  quoted.reserve(text.size() + text.size() / 8 + 4);
  for (const char c : text) {
    if (c == '\'' || c == '\\') quoted += c;
    quoted += c;
  }
  return quoted += '\'';
}

std::string_view diagnostic(const PGresult& result, int field) {
  const char* text = PQresultErrorField(&result, field);
  return text != nullptr ? text : "";
}

std::int64_t to_number(std::string_view text) {
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

}  // namespace dbparallel::postgres
