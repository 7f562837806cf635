//! Accessors in every layout: interleaved, normalized, quantized and sparse.

use super::document::Document;
use crate::scene::limits;
use anyhow::{Context, Result, bail, ensure};
use bytemuck::pod_read_unaligned as read;
use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index};

/// A run of elements in a buffer view.
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    component: ComponentType,
    width: usize,
}

impl<'a> Elements<'a> {
    fn new(
        view: &'a [u8],
        offset: u64,
        stride: Option<usize>,
        component: ComponentType,
        width: usize,
        count: usize,
    ) -> Result<Self> {
        let size = component.size() * width;
        let stride = stride.filter(|&stride| stride != 0).unwrap_or(size);
        ensure!(stride >= size, "its stride of {stride} is less than its elements' {size} bytes");
        let length = count.saturating_sub(1).saturating_mul(stride).saturating_add(size * count.min(1));
        let bytes = view.get(offset as usize..).and_then(|rest| rest.get(..length));
        let bytes = bytes.with_context(|| {
            format!("its count of {count} is larger than its buffer view of {} bytes holds", view.len())
        })?;
        Ok(Self { bytes, stride, component, width })
    }

    /// Writes the elements to `out`, in rows of `row`. The type is matched once, outside the loop.
    fn write<T>(&self, out: &mut [T], row: usize, convert: &impl Fn(f64) -> T) {
        fn each<S: bytemuck::Pod + Into<f64>, T>(
            from: &Elements<'_>,
            out: &mut [T],
            row: usize,
            convert: &impl Fn(f64) -> T,
        ) {
            for (element, row) in from.bytes.chunks(from.stride).zip(out.chunks_exact_mut(row)) {
                for (component, slot) in element.chunks_exact(size_of::<S>()).take(from.width).zip(row) {
                    *slot = convert(read::<S>(component).into());
                }
            }
        }
        match self.component {
            ComponentType::I8 => each::<i8, T>(self, out, row, convert),
            ComponentType::U8 => each::<u8, T>(self, out, row, convert),
            ComponentType::I16 => each::<i16, T>(self, out, row, convert),
            ComponentType::U16 => each::<u16, T>(self, out, row, convert),
            ComponentType::U32 => each::<u32, T>(self, out, row, convert),
            ComponentType::F32 => each::<f32, T>(self, out, row, convert),
        }
    }
}

pub fn valid<T: Copy>(checked: Checked<T>, what: &str) -> Result<T> {
    match checked {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => bail!("its {what} is not one that glTF has"),
    }
}

/// Turns an accessor's stored numbers into what they stand for.
pub fn normalizer(accessor: &Accessor) -> impl Fn(f64) -> f32 {
    let full = match accessor.component_type {
        Checked::Valid(component) if accessor.normalized => match component.0 {
            ComponentType::I8 => Some(127.0),
            ComponentType::U8 => Some(255.0),
            ComponentType::I16 => Some(32767.0),
            ComponentType::U16 => Some(65535.0),
            ComponentType::U32 | ComponentType::F32 => None,
        },
        _ => None,
    };
    move |stored| full.map_or(stored as f32, |full: f32| (stored as f32 / full).max(-1.0))
}

impl Document {
    /// An accessor's elements as `N` numbers each. A colour without alpha gets 1.
    pub fn floats<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>> {
        let convert = normalizer(self.get(index)?);
        self.elements(index, convert).with_context(|| format!("accessor {}", index.value()))
    }

    pub fn indices(&self, index: Index<Accessor>) -> Result<Vec<u32>> {
        let elements = self.elements::<u32, 1>(index, |stored| stored as u32);
        Ok(elements.with_context(|| format!("accessor {}", index.value()))?.into_flattened())
    }

    fn elements<T: Copy, const N: usize>(
        &self,
        index: Index<Accessor>,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let accessor = self.get(index)?;
        let component = valid(accessor.component_type, "component type")?.0;
        let width = valid(accessor.type_, "type")?.multiplicity();
        ensure!(width == N || (width, N) == (3, 4), "it has {width} components where {N} are needed");
        let count = accessor.count.0 as usize;
        let dense = accessor.buffer_view.map(|view| {
            let (offset, stride) = (accessor.byte_offset.map_or(0, |offset| offset.0), self.get(view)?.byte_stride);
            Elements::new(self.view(view)?, offset, stride.map(|stride| stride.0), component, width, count)
        });
        let dense = dense.transpose()?;
        limits::check(accessor.count.0, limits::TRIANGLES * if N == 1 { 3 } else { 1 }, "elements")?;
        self.spend((count * size_of::<[T; N]>()) as u64)?;

        let blank = std::array::from_fn(|at| convert(if at < width { 0.0 } else { f64::from(u16::MAX) }));
        let mut elements: Vec<[T; N]> = limits::filled(blank, count)?;
        if let Some(dense) = dense {
            dense.write(elements.as_flattened_mut(), N, &convert);
        }
        if let Some(sparse) = &accessor.sparse {
            let changed = sparse.count.0 as usize;
            let index_type = valid(sparse.indices.component_type, "sparse index type")?.0;
            let stored_places = Elements::new(
                self.view(sparse.indices.buffer_view)?,
                sparse.indices.byte_offset.0,
                None,
                index_type,
                1,
                changed,
            )?;
            let stored_values = Elements::new(
                self.view(sparse.values.buffer_view)?,
                sparse.values.byte_offset.0,
                None,
                component,
                width,
                changed,
            )?;
            let (mut places, mut values) = (vec![0; changed], vec![blank; changed]);
            stored_places.write(&mut places, 1, &|stored| stored as usize);
            stored_values.write(values.as_flattened_mut(), N, &convert);
            for (place, value) in places.into_iter().zip(values) {
                *elements
                    .get_mut(place)
                    .with_context(|| format!("sparse index {place} is out of range for {count} elements"))? = value;
            }
        }
        Ok(elements)
    }
}
