#include "backend/postgres/text/statement_traits.h"

#include <gmock/gmock.h>

namespace dbparallel::postgres {
namespace {

TEST(Traits, WhatCommitsOrRefusesATransactionNeedsAMark) {
  for (const char* sql :
       {"VACUUM t",
        "/* why */ vacuum (analyze) t",
        "set work_mem = '1GB'; vacuum",
        "create unique index concurrently on t (a)",
        "drop index concurrently i",
        "reindex (concurrently) table t",
        "reindex schema s",
        "create database d",
        "alter table t detach partition p concurrently",
        "alter system set a = 1",
        "insert into t values (1); commit",
        "begin; delete from t; commit; begin; delete from u; commit",
        "begin; delete from t; rollback",
        "begin; delete from t; commit and chain",
        "do $$ begin delete from t; commit; end $$",
        "do 'begin loop COMMIT; end loop; end'",
        "do language plpgsql $a$ begin if x then rollback; end if; end $a$",
        "do $a$ begin do $b$ begin commit and chain; end $b$; end $a$",
        "do E'begin\\ncommit; end'",
        "do 'begin perform ''--''; commit; end'",
        "do $$ plpy.commit() $$ language plpython3u",
        "create or replace procedure p() language plpgsql as 'begin commit; end'; call p()"}) {
    EXPECT_TRUE(traits_of(sql).needs_mark) << sql;
  }
}

TEST(Traits, WhatOnlyMentionsACommitNeedsNoMark) {
  for (const char* sql :
       {"insert into t values ('commit; vacuum')", "select commit from t -- ; commit", "select \"vacuum\"",
        "create temp table t (a int) on commit drop", "begin; delete from t; commit;",
        "savepoint s; rollback to s", "refresh materialized view concurrently v", "analyze t", "call p()",
        "do $$ begin raise notice 'commit'; end $$",
        "do $$ begin perform case when a then commit else rollback end from t; end $$",
        "create procedure p() language plpgsql as $$ begin commit; end $$",
        "create function f() returns int begin atomic select 1; end"}) {
    EXPECT_FALSE(traits_of(sql).needs_mark) << sql;
  }
}

TEST(Traits, TextsThatDifferOnlyInLiteralsShareAFingerprint) {
  const auto fingerprint = [](std::string_view sql) { return traits_of(sql).fingerprint; };
  EXPECT_EQ(fingerprint("insert into t values (1, 'a')"),
            fingerprint("insert into t\r\nvalues (22.5, $$b$$) -- two"));
  EXPECT_EQ(fingerprint("do $$ begin perform f(1); end $$"), fingerprint("do $$ begin perform f(2); end $$"));
  EXPECT_NE(fingerprint("insert into t values (1)"), fingerprint("insert into u values (1)"));
  EXPECT_NE(fingerprint("do $$ begin perform f(1); end $$"), fingerprint("do $$ begin perform g(1); end $$"));
  EXPECT_NE(fingerprint("delete from t"), fingerprint("begin; delete from t; commit"));
}

TEST(Traits, NumberedTablesShareAFingerprintUnlessRowsComeBackOrAProcedureMayCommit) {
  const auto share = [](std::string sql) {
    const std::uint64_t first = traits_of(sql).fingerprint;
    std::ranges::replace(sql, '1', '2');
    return traits_of(sql).fingerprint == first;
  };
  EXPECT_TRUE(share("delete from sales_1 where true"));
  for (const char* sql : {"table t1", "delete from t1 returning *", "call p1()", "begin; call p1(); commit"})
    EXPECT_FALSE(share(sql)) << sql;
}

TEST(Traits, QueriesAndReturningClausesReturnRows) {
  for (const char* sql :
       {"select 1", "(values (1))", "table t", "with a as (select 1) table a", "delete from t RETURNING *"}) {
    EXPECT_TRUE(read_text(sql).returns_rows) << sql;
  }
  for (const char* sql : {"insert into t select 1", "with a as (select 1) delete from t",
                          "do $$ begin delete from t returning a into b; end $$"}) {
    EXPECT_FALSE(read_text(sql).returns_rows) << sql;
  }
}

TEST(Traits, OnlyWhatRunsAlikeInsideAProcedureFitsABatch) {
  for (const char* sql : {"update t set a = 1", "set role r; call p()", "begin; delete from t; commit",
                          "with a as (select 1) insert into t table a"})
    EXPECT_TRUE(read_text(sql).fits_procedure) << sql;
  for (const char* sql :
       {"copy t from stdin", "SET Statement_Timeout = 1", "set transaction read only", "select pg_sleep(0)",
        "begin isolation level serializable read only; table t; commit", "delete from t; call p()",
        "with a as (delete from t) select 1 into u", "select Statement_Timestamp()",
        "select run('select current_query()')", "select pg_notify('a', 'b')"}) {
    EXPECT_FALSE(read_text(sql).fits_procedure) << sql;
  }
}

TEST(Traits, AnIsolationLevelFitsAProcedureIfNoOtherModeComesWithIt) {
  for (const auto& [sql, level] :
       {std::pair{"BEGIN ISOLATION LEVEL SERIALIZABLE; delete from t; commit", "serializable"},
        {"set transaction isolation level repeatable read; delete from t", "repeatable read"},
        {"start transaction isolation level read committed; delete from t; end", "read committed"}}) {
    EXPECT_TRUE(read_text(sql).fits_procedure) << sql;
    EXPECT_EQ(read_text(sql).isolation, level);
  }
  for (const char* sql :
       {"set transaction isolation level serializable, deferrable; delete from t",
        "set transaction isolation level serializable, isolation level read committed; delete from t",
        "set transaction isolation level serializable; set transaction read write; delete from t",
        "begin isolation level serializable; set transaction isolation level read committed; table t; end",
        "delete from t; set transaction isolation level serializable"}) {
    EXPECT_FALSE(read_text(sql).fits_procedure) << sql;
  }
}

TEST(Traits, TheProceduresThatATextCallsAreFoundAsWritten) {
  EXPECT_THAT(read_text("call a(); do $$ begin if x then call \"S\".b(1); end if; end $$").code.calls,
              testing::ElementsAre(QualifiedName{"", "a"}, QualifiedName{"\"S\"", "b"}));
}

TEST(Traits, AConcurrentIndexBuildGivesItsNames) {
  const IndexBuild build =
      concurrent_index_build("CREATE UNIQUE INDEX CONCURRENTLY IF NOT EXISTS \"I\" ON ONLY s.t (a)")
          .value_or(IndexBuild());
  EXPECT_EQ(std::tuple(build.index, build.target, build.if_not_exists), std::tuple("\"I\"", "s.t", true));
  EXPECT_FALSE(concurrent_index_build("create index i on t (a)"));
  EXPECT_FALSE(concurrent_index_build("create index concurrently on t (a)"));
}

TEST(Traits, AConcurrentReindexGivesItsScope) {
  using enum IndexBuild::Kind;
  const auto scope = [](std::string_view sql) {
    const IndexBuild build = concurrent_index_build(sql).value_or(IndexBuild());
    return std::pair(build.kind, build.target);
  };
  EXPECT_EQ(scope("reindex index concurrently s.i"), std::pair(ReindexRelation, std::string("s.i")));
  EXPECT_EQ(scope("REINDEX (verbose, concurrently) TABLE t"), std::pair(ReindexRelation, std::string("t")));
  EXPECT_EQ(scope("reindex schema concurrently s"), std::pair(ReindexSchema, std::string("s")));
  EXPECT_EQ(scope("reindex database concurrently").first, ReindexDatabase);
  EXPECT_FALSE(concurrent_index_build("reindex table t"));
}

TEST(Traits, AWordThatNeedsAFlushIsFoundAtEveryOffset) {
  for (std::size_t offset = 0; offset < 40; ++offset) {
    for (const char* word : {"NOTIFY", "Synchronous_Commit"})
      EXPECT_TRUE(read_text("select f('" + std::string(offset, '0') + word).needs_flush) << offset;
  }
}

}  // namespace
}  // namespace dbparallel::postgres
