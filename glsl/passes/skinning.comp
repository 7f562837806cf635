#version 450
// Poses one vertex, once for all of the passes that draw it.
#include "host_skinning.glsl"

SKINNING_JOBS readonly buffer Jobs { Job jobs[]; };
SKINNING_REST readonly buffer Rest { RestVertex rest_vertices[]; };
SKINNING_INFLUENCES readonly buffer Influences { Influence influences[]; };
SKINNING_JOINTS readonly buffer Joints { Joint joints[]; };
SKINNING_POSITIONS writeonly buffer Positions { float positions[]; };
SKINNING_NORMALS writeonly buffer Normals { uint normals[]; };
SKINNING_WELDED writeonly buffer Welded { uint welded[]; };
SKINNING_TANGENTS writeonly buffer Tangents { uint tangents[]; };

mat3x4 rows_of(uint joint) {
    return mat3x4(joints[joint].row_x, joints[joint].row_y, joints[joint].row_z);
}

// A packed direction under a transform, at its old length and with its top two bits kept.
uint turned(uint bits, mat3 transform) {
    vec3 direction = vec3(uvec3(bits) >> uvec3(0, 10, 20) & 1023u) / 511.5 - 1.0, moved = transform * direction;
    moved *= sqrt(dot(direction, direction) / max(dot(moved, moved), 1e-30));
    uvec3 steps = uvec3(clamp(moved, -1.0, 1.0) * 511.5 + 512.0);
    return steps.x | steps.y << 10 | steps.z << 20 | bits & 3u << 30;
}

void main() {
    Job job = jobs[gl_WorkGroupID.x];
    uint own = gl_LocalInvocationID.x, target = job.vertices.y + own;
    if (own >= job.vertices.z) {
        return;
    }
    mat3x4 sum = mat3x4(0.0);
    float total = 0.0;
    for (uint set = 0; set < job.skin.y; set++) {
        Influence influence = influences[job.skin.x + own * job.skin.y + set];
        for (int at = 0; at < 4; at++) {
            if (influence.weights[at] > 0.0) {
                sum += influence.weights[at] * rows_of(job.skin.z + influence.joints[at]);
                total += influence.weights[at];
            }
        }
    }
    mat4x3 skin = total > 0.0 ? transpose(mat4(sum / total) * rows_of(job.skin.w)) : mat4x3(1.0);

    RestVertex rest = rest_vertices[job.vertices.x + own];
    vec3 position = skin * vec4(rest.position.xyz, 1.0);
    for (uint axis = 0; axis < 3; axis++) {
        positions[3 * target + axis] = position[axis];
    }
    // Cofactors stand in for the inverse transpose.
    mat3 cofactors = mat3(cross(skin[1], skin[2]), cross(skin[2], skin[0]), cross(skin[0], skin[1]));
    welded[target] = turned(rest.directions.y, cofactors);
    if ((job.vertices.w & 1u) != 0) {
        normals[target] = turned(rest.directions.x, cofactors);
    }
    if ((job.vertices.w & 2u) != 0) {
        tangents[target] = turned(rest.directions.z, mat3(skin));
    }
}
