//! ghostheap/plugin.h for Rust, as far as an adapter of graph depth needs it. The host and the
//! table only ever grow at their ends, so a mirror can stop short. `layout_in_c` gives assertions
//! with which a C compiler holds the mirror to the header.
#![allow(non_camel_case_types, dead_code)]

use std::os::raw::{c_char, c_void};

pub type Heap = *mut c_void;
pub type Text = *const c_char;

/// How a type is written in C.
pub trait InC {
    fn in_c() -> String;
}

macro_rules! spell {
    ($($rust:ty => $c:expr),* $(,)?) => {
        $(impl InC for $rust {
            fn in_c() -> String {
                $c.to_string()
            }
        })*
    };
}

spell! {
    () => "void", bool => "bool", u32 => "uint32_t", usize => "size_t", Heap => "void *",
    Text => "const char *", *const c_void => "const void *", *const u64 => "const uint64_t *",
    *mut gh_host => "gh_host *", [Text; 4] => "const char *[4]",
}

macro_rules! spell_callback {
    ($($parameter:ident),*) => {
        impl<R: InC, $($parameter: InC),*> InC for unsafe extern "C" fn($($parameter),*) -> R {
            fn in_c() -> String {
                format!("{} (*)({})", R::in_c(), [$($parameter::in_c()),*].join(", "))
            }
        }
    };
}

spell_callback!(A);
spell_callback!(A, B);
spell_callback!(A, B, C);
spell_callback!(A, B, C, D);
spell_callback!(A, B, C, D, E);

impl<F: InC> InC for Option<F> {
    fn in_c() -> String {
        F::in_c()
    }
}

#[repr(C)]
pub struct List<T> {
    items: *const T,
    count: usize,
    item_size: usize,
}

impl<T> List<T> {
    pub const fn of(items: &'static [T]) -> Self {
        List {
            items: items.as_ptr(),
            count: items.len(),
            item_size: std::mem::size_of::<T>(),
        }
    }
}

/// A list's type has no name in C, so only its place and its size are compared.
impl<T> InC for List<T> {
    fn in_c() -> String {
        String::new()
    }
}

fn assertion(condition: String) -> String {
    format!("_Static_assert({}, \"the mirror differs\");\n", condition)
}

fn field_in_c<T: InC>(name: &str, field: &str, start: usize, at: *const T) -> String {
    let member = format!("(({} *)0)->{}", name, field);
    let mut condition = format!(
        "offsetof({}, {}) == {} && sizeof {} == {}",
        name,
        field,
        at as usize - start,
        member,
        std::mem::size_of::<T>()
    );
    if !T::in_c().is_empty() {
        condition = format!(
            "{} && __builtin_types_compatible_p(__typeof__({}), {})",
            condition,
            member,
            T::in_c()
        );
    }
    assertion(condition)
}

macro_rules! mirror {
    ($(const $constant:ident = $value:expr;)*
     $(struct $name:ident $relation:tt { $($field:ident: $type:ty,)* })*) => {
        $(pub const $constant: u32 = $value;)*

        $(#[repr(C)]
        pub struct $name {
            $(pub $field: $type,)*
        }

        spell!($name => stringify!($name));)*

        pub fn layout_in_c() -> String {
            let mut text = String::from("#include <ghostheap/plugin.h>\n");
            $(text += &assertion(format!("{} == {}", stringify!($constant), $constant));)*
            $(let (name, size) = (stringify!($name), std::mem::size_of::<$name>());
            let sample = std::mem::MaybeUninit::<$name>::uninit();
            let start = sample.as_ptr();
            text += &assertion(format!("sizeof({}) {} {}", name, stringify!($relation), size));
            $(let at = unsafe { std::ptr::addr_of!((*start).$field) };
            text += &field_in_c(name, stringify!($field), start as usize, at);)*)*
            text
        }
    };
}

// After a struct's name comes how the size of the one in C compares with it.
mirror! {
    const GH_PLUGIN_VERSION = 1;
    const GH_NO_FAULT = u32::MAX;
    const GH_DEPTH_GRAPH = 0;
    const GH_NON_MOVING = 1 << 0;
    const GH_REPORTS_FREES = 1 << 1;

    struct gh_place == {
        slot: u32,
        access: u32,
        index: u32,
    }

    struct gh_view == {
        address: usize,
        handle: usize,
    }

    struct gh_kind >= {
        name: Text,
        head: Text,
        element: Text,
        min_length: u32,
        max_length: u32,
    }

    struct gh_fault >= {
        name: Text,
        description: Text,
        invariants: [Text; 4],
    }

    struct gh_host >= {
        register_count: u32,
        fault: u32,
        settings: *const u64,
        reallocate: unsafe extern "C" fn(*mut gh_host, Heap, usize) -> Heap,
        reserve: unsafe extern "C" fn(*mut gh_host, usize) -> Heap,
        watch: unsafe extern "C" fn(*mut gh_host, *const c_void, u32),
        destroyed: unsafe extern "C" fn(*mut gh_host, u32),
    }

    struct gh_collector >= {
        version: u32,
        size: u32,
        name: Text,
        description: Text,
        runtime_version: Text,
        depth: u32,
        traits: u32,
        kinds: List<gh_kind>,
        edges: List<()>,
        root_sets: List<()>,
        operations: List<()>,
        settings: List<()>,
        faults: List<gh_fault>,
        checkpoints: List<Text>,
        open: unsafe extern "C" fn(*mut gh_host) -> Heap,
        close: Option<unsafe extern "C" fn(Heap)>,
        allocate: unsafe extern "C" fn(Heap, u32, u32, u32, u32) -> bool,
        load: unsafe extern "C" fn(Heap, u32, gh_place),
        store: unsafe extern "C" fn(Heap, gh_place, u32),
        copy: unsafe extern "C" fn(Heap, u32, u32),
        collect: unsafe extern "C" fn(Heap),
        step: Option<unsafe extern "C" fn(Heap) -> bool>,
        peek_root: unsafe extern "C" fn(Heap, u32) -> gh_view,
        peek_field: unsafe extern "C" fn(Heap, gh_view, u32, u32) -> gh_view,
    }
}

// The table is never written.
unsafe impl Sync for gh_collector {}
