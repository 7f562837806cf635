//! The scene's draws in groups, by material or by object, so that each group's cost can be found.

use crate::render::look::Look;
use crate::render::passes::Pass;
use crate::render::resources::{Object, ViewKind};
use std::collections::HashMap;

/// What to find the cost of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Grouping {
    /// Each of the file's materials.
    Material,
    /// Each node that has a mesh, with all of its instances.
    Object,
}

pub struct Group {
    pub name: String,
    /// A guess at its cost, from its triangles and its size in the picture.
    pub weight: f32,
    pub objects: Vec<usize>,
}

impl Look {
    /// The groups of objects that any of these looks draws, in the order that the camera's passes first do.
    pub(crate) fn groups(looks: &[Self], by: Grouping) -> Vec<Group> {
        let (resources, scene) = (&looks[0].resources, looks[0].scene());
        // A built-in scene has one node for all of its objects.
        let has_nodes = scene.nodes.len() > 1;
        let key_of = |object: &Object| match by {
            Grouping::Material => object.material as usize,
            Grouping::Object if has_nodes => scene.instances[object.instance as usize].node,
            Grouping::Object => object.instance as usize,
        };
        let mut steps: Vec<usize> = (0..resources.steps.len()).collect();
        steps.sort_by_key(|&step| resources.steps[step].view != ViewKind::Camera);

        let (mut groups, mut places) = (Vec::<Group>::new(), HashMap::new());
        for look in looks {
            let ((posed, list), camera) = (look.draw_list(), look.view().camera);
            let batches = steps.iter().flat_map(|&step| list.batches(step));
            let of_meshes = batches.filter(|batch| resources.states.all[batch.state].desc.procedural_vertices == 0);
            let mut is_counted = vec![false; posed.objects.len()];
            for draw in of_meshes.flat_map(|batch| &list.draws()[batch.draws.clone()]) {
                for index in (draw.first_instance..).take(draw.instance_count as usize).map(|it| it as usize) {
                    let (key, bounds) = (key_of(&resources.gpu_scene.objects[index]), posed.objects[index].bounds);
                    let place = *places.entry(key).or_insert_with(|| {
                        groups.push(Group { name: String::new(), weight: 0.0, objects: Vec::new() });
                        groups.len() - 1
                    });
                    let depth = if camera.is_perspective() { camera.eye.distance(bounds.centre().into()) } else { 1.0 };
                    let side = (bounds.radius() / depth / camera.half_height()).min(1.0) * look.size()[1] as f32;
                    let pixels = if std::mem::replace(&mut is_counted[index], true) { 0.0 } else { side * side };
                    groups[place].weight += (draw.index_count / 3) as f32 + 0.25 * pixels;
                }
            }
        }
        for (index, object) in resources.gpu_scene.objects.iter().enumerate() {
            if let Some(&place) = places.get(&key_of(object)) {
                groups[place].objects.push(index);
            }
        }

        let name_of = |key: usize| match by {
            Grouping::Material => (&scene.materials[key].name, "material"),
            Grouping::Object => (&scene.nodes[if has_nodes { key } else { 0 }].name, "object"),
        };
        let mut uses: HashMap<&String, usize> = HashMap::new();
        places.keys().for_each(|&key| *uses.entry(name_of(key).0).or_default() += 1);
        for (key, place) in places {
            groups[place].name = match name_of(key) {
                (name, kind) if name.is_empty() => format!("{kind} {key}"),
                (name, _) if uses[name] > 1 => format!("{name} ({key})"),
                (name, _) => name.clone(),
            };
        }
        groups
    }

    /// Whether a pass runs a style.
    pub(crate) fn shades_in(&self, pass: &Pass) -> bool {
        let states = self.resources.states.all.iter().zip(&self.resources.states.batching);
        let mut styled = states.filter(|(state, _)| state.desc.runs_style);
        styled.any(|(_, it)| {
            self.resources.passes.iter().any(|(own, steps)| own.name == pass.name && steps.contains(&it.step))
        })
    }

    /// The same look with only these groups, and no ground.
    pub(crate) fn with_only(&self, groups: &[Group]) -> Self {
        let mut subset = vec![false; self.resources.gpu_scene.objects.len()];
        groups.iter().flat_map(|group| &group.objects).for_each(|&object| subset[object] = true);
        let mut look = self.clone();
        look.subset = Some(subset.into());
        look
    }
}
