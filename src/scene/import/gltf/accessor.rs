//! Accessors in every layout: interleaved, normalized, quantized and sparse.

use super::document::Document;
use crate::scene::limits;
use anyhow::{Context, Result, bail, ensure};
use bytemuck::pod_read_unaligned as read;
use glam::Vec3;
use gltf::json::accessor::ComponentType;
use gltf::json::accessor::sparse::Sparse;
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

/// An accessor with no buffer view costs its file nothing, so it may be only this long, and longer by 16 for each stored byte.
const FREE_ELEMENTS: u64 = 1 << 16;

/// Where an element is among those that are picked.
fn place_among(picks: Option<&[u32]>, element: usize) -> Option<usize> {
    picks.map_or(Some(element), |picks| picks.binary_search(&(element as u32)).ok())
}

impl Document {
    /// An accessor's elements as `N` numbers each. A colour without alpha gets 1 or more.
    pub fn floats<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>> {
        self.picked_floats(index, None)
    }

    /// The same, or only those that `picks` lists in order.
    pub fn picked_floats<const N: usize>(
        &self,
        index: Index<Accessor>,
        picks: Option<&[u32]>,
    ) -> Result<Vec<[f32; N]>> {
        let accessor = self.get(index)?;
        self.elements(accessor, picks, normalizer(accessor)).with_context(|| format!("accessor {}", index.value()))
    }

    pub fn indices(&self, index: Index<Accessor>) -> Result<Vec<u32>> {
        let elements = self.elements::<u32, 1>(self.get(index)?, None, |stored| stored as u32);
        Ok(elements.with_context(|| format!("accessor {}", index.value()))?.into_flattened())
    }

    /// The elements that are not zero, each with its place.
    pub fn changes(&self, index: Index<Accessor>, picks: Option<&[u32]>) -> Result<Vec<(u32, Vec3)>> {
        let accessor = self.get(index)?;
        let all: Vec<(usize, [f32; 3])> = match accessor.buffer_view {
            Some(_) => self.picked_floats(index, picks)?.into_iter().enumerate().collect(),
            None => self.sparse_elements(accessor, picks, &normalizer(accessor))?,
        };
        Ok(all.into_iter().filter(|(_, it)| *it != [0.0; 3]).map(|(place, it)| (place as u32, it.into())).collect())
    }

    fn elements<T: Copy, const N: usize>(
        &self,
        accessor: &Accessor,
        picks: Option<&[u32]>,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let ((component, width, blank), count) = (layout(accessor, &convert)?, accessor.count.0);
        let dense = accessor.buffer_view.map(|view| {
            let (offset, stride) = (accessor.byte_offset.map_or(0, |offset| offset.0), self.get(view)?.byte_stride);
            Elements::new(self.view(view)?, offset, stride.map(|stride| stride.0), component, width, count as usize)
        });
        let dense = dense.transpose()?;
        limits::check(count, limits::TRIANGLES * if N == 1 { 3 } else { 1 }, "elements")?;
        if dense.is_none() {
            limits::check(count, FREE_ELEMENTS + 16 * self.stored_bytes() as u64, "elements with no data")?;
        }
        if let Some(last) = picks.and_then(<[u32]>::last).filter(|&&last| u64::from(last) >= count) {
            bail!("index {last} is out of range for {count} vertices");
        }
        let wanted = picks.map_or(count as usize, <[u32]>::len);
        self.spend((wanted * size_of::<[T; N]>()) as u64)?;

        let mut elements: Vec<[T; N]> = limits::filled(blank, wanted)?;
        match (dense, picks) {
            (Some(dense), None) => dense.write(elements.as_flattened_mut(), N, &convert),
            (Some(dense), Some(picks)) => {
                for (element, &pick) in elements.iter_mut().zip(picks) {
                    Elements { bytes: &dense.bytes[pick as usize * dense.stride..], ..dense }
                        .write(element, N, &convert);
                }
            }
            (None, _) => {}
        }
        for (place, value) in self.sparse_elements(accessor, picks, &convert)? {
            elements[place] = value;
        }
        Ok(elements)
    }

    fn sparse_elements<T: Copy, const N: usize>(
        &self,
        accessor: &Accessor,
        picks: Option<&[u32]>,
        convert: &impl Fn(f64) -> T,
    ) -> Result<Vec<(usize, [T; N])>> {
        let Some(Sparse { count, indices, values, .. }) = &accessor.sparse else { return Ok(Vec::new()) };
        let ((component, width, blank), count) = (layout(accessor, convert)?, count.0 as usize);
        let index_type = valid(indices.component_type, "sparse index type")?.0;
        let stored_places =
            Elements::new(self.view(indices.buffer_view)?, indices.byte_offset.0, None, index_type, 1, count)?;
        let stored_values =
            Elements::new(self.view(values.buffer_view)?, values.byte_offset.0, None, component, width, count)?;
        self.spend((count * size_of::<[T; N]>()) as u64)?;
        let (mut places, mut values) = (vec![0; count], vec![blank; count]);
        stored_places.write(&mut places, 1, &|stored| stored as usize);
        stored_values.write(values.as_flattened_mut(), N, convert);
        if let Some(bad) = places.iter().find(|&&place| place as u64 >= accessor.count.0) {
            bail!("sparse index {bad} is out of range for {} elements", accessor.count.0);
        }
        Ok(places
            .into_iter()
            .zip(values)
            .filter_map(|(place, value)| Some((place_among(picks, place)?, value)))
            .collect())
    }
}

/// Its type, how many components it stores, and an element that it leaves out.
fn layout<T, const N: usize>(
    accessor: &Accessor,
    convert: &impl Fn(f64) -> T,
) -> Result<(ComponentType, usize, [T; N])> {
    let width = valid(accessor.type_, "type")?.multiplicity();
    ensure!(width == N || (width, N) == (3, 4), "it has {width} components where {N} are needed");
    // A missing alpha comes out as 1 or more whatever the type, and `pack_color` clamps it.
    let blank = std::array::from_fn(|at| convert(if at < width { 0.0 } else { f64::from(u16::MAX) }));
    Ok((valid(accessor.component_type, "component type")?.0, width, blank))
}
