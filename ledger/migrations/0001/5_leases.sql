-- These functions keep their plans, which may be made while the tables are still empty.
-- So they forbid the plans that only suit small tables, and name the ids of a join again with `any`.

-- Workers poll these two, and planning them would cost more than running them.
create function hookledger.newest_job() returns bigint
language plpgsql stable set enable_seqscan = off as $$
begin
    return (select id from hookledger.jobs order by id desc limit 1);
end $$;

create function hookledger.lanes_with_work(names json) returns table (name text, suspects boolean)
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
#variable_conflict use_column
begin
    return query
    select lane.name, kind.suspects
    from hookledger.lanes as lane
    cross join (values (false), (true)) as kind (suspects)
    cross join lateral (
        select from hookledger.jobs as job
        where job.lane = lane.name and job.state = 'due' and (job.crashes > 0) = kind.suspects
          and job.due_at <= now()
        order by job.due_at limit 1
    ) as first_due
    where lane.name = any(array(select json_array_elements_text(names)))
      and not lane.paused and (lane.probe_at is null or lane.probe_at <= now());
end $$;

-- Leases due jobs, in groups of `batch` that share a fence, and returns them with their input.
-- The lane's row is locked first, so that its limits hold over all workers.
create function hookledger.claim_jobs(
    lane_name text, groups int, batch int, byte_limit bigint, lease float8,
    concurrency int, rate float8, suspects boolean
) returns table (
    id bigint, fence bigint, attempt int, failures int, crashes int, source text, event_id text,
    subscription_id text, delivery_id text, replay_of bigint, created_at timestamptz, type text,
    received_at timestamptz, batch_id text, query text, sealed boolean, headers text, body bytea
) language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_nestloop = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan
as $$
#variable_conflict use_column
declare
    this hookledger.lanes;
    wanted bigint;
    claimed bigint;
begin
    select * into this from hookledger.lanes where name = lane_name for update;
    if this.paused or this.probe_at > now() then
        return;
    end if;
    if concurrency is not null then
        select least(groups, concurrency - count(distinct fence)) into groups
        from hookledger.jobs where lane = lane_name and state = 'running';
    end if;
    wanted := groups * batch;
    if rate is not null then
        -- Unused time is saved up for a tenth of a second, to span the gap between two polls.
        this.next_start := greatest(this.next_start, now() - interval '0.1 s');
        wanted := least(wanted, floor(extract(epoch from now() - this.next_start) * rate) + 1);
    end if;
    if suspects or this.probe_at is not null then
        wanted := least(wanted, 1);
    end if;
    if wanted <= 0 then
        return;
    end if;

    return query
    with candidates as (
        select job.id, job.delivery_id, job.subscription_id
        from hookledger.jobs as job
        where job.lane = lane_name and job.state = 'due' and (job.crashes > 0) = suspects
          and job.due_at <= now()
          and (job.subscription_id is null or not exists (
              select from hookledger.jobs as other
              where other.source = job.source and other.subscription_id = job.subscription_id
                and other.lane = job.lane and other.state in ('due', 'running')
                and (other.lease_until is not null or (other.id < job.id and other.due_at <= now()))
              offset 0
          ))
        order by job.due_at
        limit wanted
        for update skip locked
    ), measured as (
        select candidates.id, delivery.*, row_number() over so_far as place,
               sum(octet_length(delivery.body)) over so_far as bytes
        from candidates
        left join lateral (
            select type, received_at, batch_id, query, sealed, headers, body
            from hookledger.deliveries
            where deliveries.id = candidates.delivery_id and candidates.subscription_id is null
            offset 0
        ) as delivery on true
        window so_far as (rows unbounded preceding)
    )
    update hookledger.jobs as job
    set state = 'running', attempts = job.attempts + 1, started_at = now(),
        fence = this.fence + 1 + (measured.place - 1) / batch,
        lease_until = now() + make_interval(secs => lease)
    from measured
    where job.id = measured.id and job.id = any(array(select id from candidates))
      and (measured.place = 1 or coalesce(measured.bytes, 0) <= byte_limit)
    returning job.id, job.fence, job.attempts, job.failures, job.crashes, job.source, job.event_id,
        job.subscription_id, job.delivery_id::text, job.replay_of, job.created_at, measured.type,
        measured.received_at, measured.batch_id::text, measured.query, measured.sealed,
        measured.headers::text, measured.body;

    get diagnostics claimed = row_count;
    if claimed > 0 then
        update hookledger.lanes
        set fence = this.fence + claimed,
            next_start = this.next_start + make_interval(secs => coalesce(claimed / rate, 0)),
            probe_at = case when this.probe_at is not null then now() + interval '10 s' end
        where name = lane_name;
    end if;
end $$;

-- Stores each result, unless its claim has lapsed. Returns the jobs that were locked.
create function hookledger.settle_jobs(results json, alone_after int) returns setof bigint
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_nestloop = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan
as $$
begin
    return query
    with given as (
        select given.*, free.id is not null as ours,
               case when crashed and free.crashes > alone_after then 'dead' else given.state end as next_state
        from json_to_recordset(results) as given (
            id bigint, fence bigint, state text, delay float8, error text, unspent boolean, crashed boolean
        )
        left join lateral (
            select id, crashes from hookledger.jobs
            where jobs.id = given.id and jobs.fence = given.fence and lease_until is not null
            for update skip locked
        ) as free on true
    ), settled as (
        update hookledger.jobs
        set state = next_state, lease_until = null,
            due_at = case when delay > 0 then now() + make_interval(secs => delay) else due_at end,
            finished_at = case when next_state <> 'due' then now() end,
            attempts = attempts - (unspent is true)::int,
            failures = failures + (error is not null and crashed is not true)::int,
            crashes = case when crashed or unspent
                           then least(crashes + (crashed is true)::int, alone_after) else 0 end,
            last_error = coalesce(error, last_error)
        from given
        where ours and jobs.id = given.id and jobs.id = any(array(select id from given where ours))
        returning jobs.id, attempts, started_at, error
    ), noted as (
        insert into hookledger.failures (job_id, attempt, started_at, error)
        select * from settled where error is not null
    )
    select id from given
    where not ours and exists (
        select from hookledger.jobs
        where jobs.id = given.id and jobs.fence = given.fence and lease_until is not null offset 0
    );
end $$;

-- Locks jobs for the rest of the transaction, and says whether they all still belong to this claim.
-- The server ends a transaction that outstays `patience_ms`, in case its worker froze.
create function hookledger.lock_jobs(ids bigint[], claim bigint, patience_ms int) returns boolean
language plpgsql set enable_seqscan = off set plan_cache_mode = force_generic_plan as $$
declare
    locked int;
begin
    perform set_config('idle_in_transaction_session_timeout', patience_ms::text, true);
    perform from hookledger.jobs where id = any(ids) and fence = claim and lease_until is not null for update;
    get diagnostics locked = row_count;
    return locked = cardinality(ids);
end $$;

create function hookledger.finish_jobs(ids bigint[]) returns void
language plpgsql set enable_seqscan = off set plan_cache_mode = force_generic_plan as $$
begin
    update hookledger.jobs set state = 'done', lease_until = null, finished_at = clock_timestamp()
    where id = any(ids);
end $$;

create function hookledger.refuse_commit() returns void language plpgsql as $$
begin
    raise invalid_transaction_termination using
        message = 'a handler must not commit: hookledger commits its writes together with the task';
end $$;
