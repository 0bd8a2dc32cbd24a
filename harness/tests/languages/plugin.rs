//! A mark-sweep collector and its adapter in Rust, built as a cdylib. An object's address is its
//! place in a vector, from 1. With the fault, marking follows only the first field.
mod ghostheap;

use ghostheap::*;
use std::ptr::null;

struct Object {
    identity: u32,
    fields: Vec<usize>,
    marked: bool,
}

struct Collector {
    host: *mut gh_host,
    fields_followed: usize,
    roots: Vec<usize>,
    objects: Vec<Option<Object>>,
    vacant: Vec<usize>,
}

impl Collector {
    fn object(&mut self, address: usize) -> &mut Object {
        self.objects[address].as_mut().expect("it has been freed")
    }

    fn field(&mut self, place: gh_place) -> &mut usize {
        let holder = self.roots[place.slot as usize];
        &mut self.object(holder).fields[place.index as usize]
    }

    fn mark(&mut self) {
        let mut gray = self.roots.clone();
        while let Some(address) = gray.pop() {
            if let Some(reached) = self.objects[address].as_mut().filter(|it| !it.marked) {
                reached.marked = true;
                gray.extend(reached.fields.iter().take(self.fields_followed));
            }
        }
    }

    fn sweep(&mut self, mut report: impl FnMut(u32)) {
        for (address, cell) in self.objects.iter_mut().enumerate() {
            match cell {
                Some(object) if object.marked => object.marked = false,
                Some(object) => {
                    report(object.identity);
                    *cell = None;
                    self.vacant.push(address);
                }
                None => {}
            }
        }
    }
}

unsafe fn collector<'a>(heap: Heap) -> &'a mut Collector {
    &mut *heap.cast()
}

unsafe extern "C" fn open(host: *mut gh_host) -> Heap {
    let is_sound = (*host).fault == GH_NO_FAULT;
    Box::into_raw(Box::new(Collector {
        host,
        fields_followed: if is_sound { usize::MAX } else { 1 },
        roots: vec![0; (*host).register_count as usize],
        objects: vec![None],
        vacant: Vec::new(),
    }))
    .cast()
}

unsafe extern "C" fn close(heap: Heap) {
    drop(Box::from_raw(heap.cast::<Collector>()));
}

unsafe extern "C" fn allocate(heap: Heap, target: u32, _: u32, length: u32, identity: u32) -> bool {
    let this = collector(heap);
    let address = this.vacant.pop().unwrap_or(this.objects.len());
    if address == this.objects.len() {
        this.objects.push(None);
    }
    this.objects[address] = Some(Object {
        identity,
        fields: vec![0; length as usize],
        marked: false,
    });
    this.roots[target as usize] = address;
    true
}

unsafe extern "C" fn load(heap: Heap, target: u32, place: gh_place) {
    let this = collector(heap);
    this.roots[target as usize] = *this.field(place);
}

unsafe extern "C" fn store(heap: Heap, place: gh_place, source: u32) {
    let this = collector(heap);
    *this.field(place) = this.roots[source as usize];
}

unsafe extern "C" fn copy(heap: Heap, target: u32, source: u32) {
    let this = collector(heap);
    this.roots[target as usize] = this.roots[source as usize];
}

unsafe extern "C" fn collect(heap: Heap) {
    let this = collector(heap);
    let host = this.host;
    this.mark();
    this.sweep(|identity| ((*host).destroyed)(host, identity));
}

unsafe extern "C" fn peek_root(heap: Heap, slot: u32) -> gh_view {
    let address = collector(heap).roots[slot as usize];
    gh_view { address, handle: 0 }
}

unsafe extern "C" fn peek_field(heap: Heap, holder: gh_view, _: u32, index: u32) -> gh_view {
    let address = collector(heap).object(holder.address).fields[index as usize];
    gh_view { address, handle: 0 }
}

macro_rules! text {
    ($words:literal) => {
        concat!($words, "\0").as_ptr().cast()
    };
}

const KINDS: &[gh_kind] = &[gh_kind {
    name: text!("vector"),
    head: null(),
    element: text!("p"),
    min_length: 0,
    max_length: 8,
}];

const FAULTS: &[gh_fault] = &[gh_fault {
    name: text!("loses-object"),
    description: text!("marking follows only the first field"),
    invariants: [text!("ObjInv"), null(), null(), null()],
}];

#[no_mangle]
#[allow(non_upper_case_globals)]
pub static gh_plugin: gh_collector = gh_collector {
    version: GH_PLUGIN_VERSION,
    size: std::mem::size_of::<gh_collector>() as u32,
    name: text!("in-rust"),
    description: null(),
    runtime_version: null(),
    depth: GH_DEPTH_GRAPH,
    traits: GH_NON_MOVING | GH_REPORTS_FREES,
    kinds: List::of(KINDS),
    edges: List::of(&[]),
    root_sets: List::of(&[]),
    operations: List::of(&[]),
    settings: List::of(&[]),
    faults: List::of(FAULTS),
    checkpoints: List::of(&[]),
    open,
    close: Some(close),
    allocate,
    load,
    store,
    copy,
    collect,
    step: None,
    peek_root,
    peek_field,
};
