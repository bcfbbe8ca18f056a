-- A lane is one queue of jobs: a route, or 'activation:' and a source's name.
create table hookledger.lanes (
    name       text collate "C" primary key,
    paused     boolean not null default false,
    fence      bigint  not null default 0,     -- the last fence handed out
    next_start timestamptz not null default now(),  -- the rate limit allows no start before this
    outages    int     not null default 0,     -- attempts in a row that found the destination down
    probe_at   timestamptz                     -- set while it is down: when one job may try again
) with (fillfactor = 20);

create table hookledger.jobs (
    id              bigint generated always as identity primary key,
    created_at      timestamptz not null default now(),
    due_at          timestamptz not null default now(),
    attempts        int not null default 0,    -- how often it was started
    failures        int not null default 0,    -- its place in the retry schedule
    crashes         int not null default 0,    -- interruptions in a row; above 0 it runs alone
    lane            text collate "C" not null,
    state           text not null default 'due',
    source          text collate "C" not null,
    event_id        text collate "C",
    subscription_id text collate "C",          -- jobs that share one run one at a time
    delivery_id     uuid,                      -- holds the event's body, or caused the change
    replay_of       bigint,
    action_id       bigint,                    -- the operator's replay or backfill that made it
    fence           bigint,                    -- names the claim; the jobs of one batch share it
    lease_until     timestamptz,
    started_at      timestamptz,
    finished_at     timestamptz,
    last_error      text,
    constraint state_fits_times check (case
        when state in ('due', 'running') then finished_at is null
            and (state = 'running') = (lease_until is not null)
        else state in ('done', 'dead', 'cancelled') and finished_at is not null and lease_until is null
    end)
) with (
    -- Each job leaves two dead rows behind, and claims walk over them until they are vacuumed.
    autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 10000, vacuum_index_cleanup = on
);
create index jobs_due on hookledger.jobs (lane, (crashes > 0), due_at) where state = 'due';
create index jobs_running on hookledger.jobs (lane) where state = 'running';
create index jobs_by_delivery on hookledger.jobs (delivery_id) where delivery_id is not null;
-- Lists by state, route and source. A job enters it once, where a full index would be written three times.
create index jobs_finished on hookledger.jobs (state, lane, split_part(source, '/', 1), id)
    where finished_at is not null;
-- Retention, for the jobs that no event takes with it.
create index jobs_of_subscriptions on hookledger.jobs (source, subscription_id) where subscription_id is not null
    and finished_at is not null;
create index jobs_by_subscription on hookledger.jobs (source, subscription_id, lane)
    where subscription_id is not null and state in ('due', 'running');

-- Attempts that did not succeed. The one that did is in its job's own times.
create table hookledger.failures (
    job_id      bigint not null,
    attempt     int    not null,
    started_at  timestamptz not null,
    finished_at timestamptz not null default now(),
    error       text   not null
);
create index failures_by_job on hookledger.failures (job_id);

create view hookledger.tasks as
select id, lane as route, source, event_id, subscription_id, delivery_id, state, attempts,
       created_at, due_at, started_at, finished_at, last_error, replay_of
from hookledger.jobs
where lane not like 'activation:%';

-- A paused route has nothing runnable, so that it makes no autoscaler add workers.
create view hookledger.backlog as
select lanes.name as route, waiting.runnable, coalesce(now() - waiting.oldest, interval '0') as oldest_age
from hookledger.lanes
cross join lateral (
    select count(*) as runnable, min(due_at) as oldest
    from hookledger.jobs
    where lane = lanes.name and state = 'due' and (crashes > 0) in (false, true) and due_at <= now()
      and not lanes.paused
) as waiting
where lanes.name not like 'activation:%';
