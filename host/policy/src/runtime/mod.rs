//! Everything that touches wasmtime.

mod cache;
mod clock;
mod compile;
mod component;
mod find;
mod guest;
mod meter;
mod replies;

use std::path::PathBuf;
use std::time::Duration;

use rustix::process::{Resource, getrlimit};
use wasmtime::component::{Component, HasSelf, Linker};
use wasmtime::{Config, Engine};

pub use compile::{COMPILE_COMMAND, Compiler, compile_main};
pub(crate) use component::Loaded;

use crate::{Limits, LoadFault, wit};
use cache::Cache;
use guest::Guest;

/// How often a running policy looks at its deadline and lets other tasks run.
const TICK: Duration = Duration::from_millis(10);

pub(crate) struct Runtime {
    pub limits: Limits,
    engine: Engine,
    linker: Linker<Guest>,
    compiler: Compiler,
    cache: Option<Cache>,
}

/// The compiler's process and the host's must agree on this.
fn engine() -> wasmtime::Result<Engine> {
    let mut config = Config::new();
    config.epoch_interruption(true).cranelift_nan_canonicalization(true).relaxed_simd_deterministic(true);
    config.wasm_backtrace_max_frames(None).generate_address_map(false);
    // By default each memory reserves over 4 GiB of address space, which saves a bounds check on every access.
    if getrlimit(Resource::As).current.is_some() {
        config.memory_reservation(0).memory_guard_size(64 << 10).memory_reservation_for_growth(16 << 20);
    }
    Engine::new(&config)
}

impl Runtime {
    pub fn new(limits: Limits, compiler: Compiler, cache: Option<PathBuf>) -> Result<Self, LoadFault> {
        let start = || -> wasmtime::Result<Self> {
            let engine = engine()?;
            let mut linker = Linker::new(&engine);
            wasmtime_wasi::p2::add_to_linker_async(&mut linker)?;
            wit::bindings::Extended::add_to_linker::<_, HasSelf<_>>(&mut linker, |guest| guest)?;
            let weak = engine.weak();
            std::thread::Builder::new().name("policy-clock".to_owned()).spawn(move || {
                while weak.upgrade().inspect(Engine::increment_epoch).is_some() {
                    std::thread::sleep(TICK);
                }
            })?;
            let cache = cache.and_then(|folder| Cache::open(folder, &engine));
            Ok(Self { limits, engine, linker, compiler, cache })
        };
        start().map_err(|error| LoadFault::Compiler(format!("{error:#}")))
    }

    pub async fn load(&self, bytes: Vec<u8>, digest: String, is_builtin: bool) -> Result<Loaded, LoadFault> {
        let compiler = if is_builtin { &Compiler::InProcess } else { &self.compiler };
        if *compiler == Compiler::BuiltinsOnly {
            return Err(LoadFault::BuiltinsOnly);
        }
        let component = match self.cache.as_ref().and_then(|cache| cache.get(&self.engine, &digest)) {
            Some(component) => component,
            None => self.cache_and_load(&digest, &compiler.compile(&self.engine, bytes, &self.limits).await?)?,
        };
        Loaded::bind(&self.linker, &component, digest, self.limits)
    }

    #[allow(unsafe_code)]
    fn cache_and_load(&self, digest: &str, artifact: &[u8]) -> Result<Component, LoadFault> {
        if let Some(component) = self.cache.as_ref().and_then(|cache| cache.put(&self.engine, digest, artifact)) {
            return Ok(component);
        }
        // SAFETY: these bytes come straight from our own compiler.
        unsafe { Component::deserialize(&self.engine, artifact) }
            .map_err(|error| LoadFault::Compiler(format!("{error:#}")))
    }
}
