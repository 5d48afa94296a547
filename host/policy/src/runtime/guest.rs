//! The host state of one instance: its limits, the `host` interface, and a WASI with nothing in it.

use std::sync::{Arc, LazyLock};

use sha2::{Digest, Sha256};
use wasmtime::component::ResourceTable;
use wasmtime::{Engine, ResourceLimiter, Store, Trap, UpdateDeadline};
use wasmtime_wasi::p2::pipe::MemoryOutputPipe;
use wasmtime_wasi::{Deterministic, I32Exit, WasiCtx, WasiCtxView, WasiView};

use super::clock::SteppingClock;
use super::find::find;
use super::meter::Meter;
use crate::error::message;
use crate::wit::bindings::jevhost::policy::{budgets, host, types};
use crate::{Cause, Charges, Limits, View, wit};

const PRINTED_BYTES: usize = 64 << 10;
const RANDOM_BYTES: u64 = 64 << 10;
const HANDLES: usize = 1024;
const TABLE_ELEMENT_BYTES: usize = 8;
/// Past this many, a call's messages count against its limits and are not shown.
const LOGGED_LINES: usize = 200;

/// The fixed bytes that every instance gets as random numbers, repeated as needed.
static RANDOM_SEQUENCE: LazyLock<Vec<u8>> =
    LazyLock::new(|| (0..32).flat_map(|block| Sha256::digest([block])).take(1021).collect());

pub(super) struct Guest {
    /// What it has added to budgets. `None` in a call that may not use them.
    pub charges: Option<Charges>,
    name: Arc<str>,
    view: View,
    settings: Arc<str>,
    meter: Meter,
    memory: usize,
    logged: usize,
    printed: MemoryOutputPipe,
    wasi: WasiCtx,
    table: ResourceTable,
}

impl Guest {
    pub fn store(engine: &Engine, limits: Limits, name: Arc<str>, settings: Arc<str>, view: View) -> Store<Self> {
        let printed = MemoryOutputPipe::new(PRINTED_BYTES);
        let mut wasi = WasiCtx::builder();
        wasi.stdout(printed.clone()).stderr(printed.clone());
        wasi.wall_clock(SteppingClock::default()).monotonic_clock(SteppingClock::default());
        wasi.secure_random(Deterministic::new(RANDOM_SEQUENCE.clone()))
            .insecure_random(Deterministic::new(RANDOM_SEQUENCE.clone()));
        wasi.insecure_random_seed(0).max_random_size(RANDOM_BYTES);
        wasi.allow_tcp(false).allow_udp(false).allow_ip_name_lookup(false);
        let mut table = ResourceTable::new();
        table.set_max_capacity(HANDLES);
        let meter = Meter::start(limits);
        let wasi = wasi.build();
        let guest = Self { charges: None, name, view, settings, meter, memory: 0, logged: 0, printed, wasi, table };

        let mut store = Store::new(engine, guest);
        store.limiter(|guest| guest);
        store.set_hostcall_fuel(limits.reply_size);
        store.set_max_component_handles(HANDLES);
        store.set_epoch_deadline(1);
        store.epoch_deadline_callback(|store| {
            store.data().meter.check_time()?;
            Ok(UpdateDeadline::Yield(1))
        });
        store
    }

    /// Logs what it printed, as that is where a Python or JavaScript policy explains a trap.
    pub fn log_printed(&mut self) {
        for line in String::from_utf8_lossy(&self.printed.contents()).lines() {
            self.show(line);
        }
    }

    pub fn cause(&self, error: &wasmtime::Error) -> Cause {
        if let Some(cause) = error.downcast_ref::<Cause>() {
            return cause.clone();
        }
        if let Some(I32Exit(status)) = error.downcast_ref() {
            return Cause::Exit(*status);
        }
        let said = error.root_cause().to_string();
        match error.downcast_ref::<Trap>() {
            Some(Trap::StackOverflow) => Cause::Stack,
            Some(Trap::UnreachableCodeReached) => {
                Cause::Trap("it panicked or threw; -v shows what it logged".to_owned())
            }
            // Wasmtime does not export this error's type, so it is known by its text.
            None if said.contains("fuel allocated for hostcalls") => Cause::ReplySize(self.meter.limits.reply_size),
            _ => Cause::Trap(message(said.trim_start_matches("wasm trap: "))),
        }
    }

    fn show(&mut self, line: &str) {
        self.logged += 1;
        if self.logged <= LOGGED_LINES {
            tracing::debug!("policy {}: {}", self.name, message(line));
        }
    }

    fn grow(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        self.memory = self.memory.saturating_add(bytes);
        if self.memory > self.meter.limits.memory {
            Err(Cause::Memory(self.meter.limits.memory).into())
        } else {
            Ok(true)
        }
    }
}

impl ResourceLimiter for Guest {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(desired.saturating_sub(current))
    }

    fn table_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(desired.saturating_sub(current).saturating_mul(TABLE_ELEMENT_BYTES))
    }

    fn instances(&self) -> usize {
        256
    }

    fn tables(&self) -> usize {
        64
    }

    // Each reserves gigabytes of address space, however small it is.
    fn memories(&self) -> usize {
        8
    }
}

impl WasiView for Guest {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.table }
    }
}

impl types::Host for Guest {}

impl host::Host for Guest {
    fn page(&mut self) -> wasmtime::Result<wit::Location> {
        let sight = &self.view.now;
        let (url, title) = if sight.hidden_frames.contains(&0) {
            (sight.origin(0), "")
        } else {
            (sight.page.url(), sight.page.title())
        };
        self.meter.call(url.len() + title.len())?;
        Ok(wit::Location { url: url.to_owned(), title: title.to_owned(), extras: Vec::new() })
    }

    fn find(&mut self, query: wit::Query) -> wasmtime::Result<wit::Found> {
        let texts = query.name.iter().chain(&query.words).chain(&query.roles);
        let extras = query.extras.iter().flat_map(|(key, value)| [key, value]);
        self.meter.call(
            texts.chain(extras).map(|text| text.len() + size_of::<String>()).sum::<usize>()
                + size_of_val(&query.ids[..]),
        )?;
        Ok(find(&self.view, query, &mut self.meter)?)
    }

    fn settings(&mut self) -> wasmtime::Result<String> {
        self.meter.call(self.settings.len())?;
        Ok(self.settings.to_string())
    }

    fn follows_instructions(&mut self) -> wasmtime::Result<bool> {
        self.meter.call(0)?;
        Ok(self.view.follows_instructions)
    }

    fn log(&mut self, message: String) -> wasmtime::Result<()> {
        self.meter.call(message.len())?;
        self.show(&message);
        Ok(())
    }
}

impl budgets::Host for Guest {
    fn used(&mut self, name: String) -> wasmtime::Result<f64> {
        self.meter.call(name.len())?;
        self.charges.as_ref().ok_or_else(outside_review)?;
        Ok(self.view.used.get(&name).copied().unwrap_or_default().into())
    }

    fn add(&mut self, name: String, amount: f64, max: f64) -> wasmtime::Result<()> {
        self.meter.call(name.len())?;
        Ok(self.charges.as_mut().ok_or_else(outside_review)?.add(name, amount, max)?)
    }
}

fn outside_review() -> Cause {
    Cause::invalid_reply("only a guard's `review` may use a budget")
}
