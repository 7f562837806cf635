#version 450
// Puts a seed in each pixel that a silhouette crosses, or that lies just outside one.
#include "seeds.glsl"

layout(location = 0) out uvec2 target;

const ivec2 SIDES[] = ivec2[](ivec2(-1, 0), ivec2(1, 0), ivec2(0, -1), ivec2(0, 1));

struct Sample {
    ivec2 pixel;
    int index;
    float depth;
};

// Whether `front` has an outline and stands off the plane of `back`. Within one object it must stand further.
bool is_silhouette(Sample front, Sample back, out uint slot) {
    uvec2 owner = texelFetch(pass_surfaces, front.pixel, front.index).xy;
    uvec2 behind = texelFetch(pass_surfaces, back.pixel, back.index).xy;
    slot = pass_slot_in(owner);
    if (front.depth <= back.depth || pass_role_in(owner) > ROLE_UNLIT || outlines[slot].shape.x == 0.0) {
        return false;
    }
    vec3 near = pass_position_at(vec2(front.pixel) + pass_sample_place(front.index), front.depth);
    vec3 gap = near - pass_position_at(vec2(back.pixel) + pass_sample_place(back.index), max(back.depth, 1e-12));
    float least = owner.y == behind.y ? 3.0 * pass_pixel_size_at(near) + 0.1 * length(gap) : 1.5 * pass_pixel_size_at(near);
    // Where a floor meets a wall, the wall is above the floor's plane. A plane seen edge-on is tilted, so as to hide something.
    vec3 view = -ray_to(near), normal = pass_normal_in(owner);
    bool is_hidden = dot(gap, normal + view * max(0.15 - dot(normal, view), 0.0)) > 0.25 * pass_pixel_size_at(near);
    return behind.y == 0u || (is_hidden && dot(gap, pass_normal_in(behind)) > least);
}

float share_nearer_than(float depth, ivec2 pixel) {
    float share = 0.0;
    for (int index = 0; index < PASS_SAMPLES; index++) {
        share += float(texelFetch(pass_depths, pixel, index).r > depth) / float(PASS_SAMPLES);
    }
    return share;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float centre = texelFetch(pass_depths, pixel, 0).r;
    Sample near = Sample(pixel, 0, centre), far = near;
    for (int index = 1; index < PASS_SAMPLES; index++) {
        Sample other = Sample(pixel, index, texelFetch(pass_depths, pixel, index).r);
        near = other.depth > near.depth ? other : near;
        far = other.depth < far.depth ? other : far;
    }
    Sample neighbour = Sample(pixel, 0, 0.0);
    vec4 around;
    for (int side = 0; side < 4; side++) {
        ivec2 beside = pass_in_picture(pixel + SIDES[side]);
        around[side] = texelFetch(pass_depths, beside, 0).r;
        neighbour = around[side] > neighbour.depth ? Sample(beside, 0, around[side]) : neighbour;
    }

    // Depth runs straight across a plane, however it is tilted, and nearly every pixel ends here.
    target = uvec2(0);
    vec2 slope = 0.5 * abs(around.yw - around.xz), bend = abs(around.yw + around.xz - 2.0 * centre);
    float noise = 0.5 * frame.forward.w * mix(centre, 1.0 / length(frame.inverse_view_proj[2].xyz), frame.eye.w == 0.0);
    if (all(lessThanEqual(bend, 0.25 * slope + noise)) && near.depth - far.depth <= slope.x + slope.y + noise) {
        return;
    }

    bool is_crossed = near.depth - far.depth > 0.25 * (neighbour.depth - far.depth);
    Sample front = is_crossed && near.depth > far.depth ? near : neighbour;
    uint slot;
    if (!is_silhouette(front, far, slot)) {
        // A face that is thinner than a pixel shows in some pixels only, and must not break the line.
        front = neighbour;
        if (!is_silhouette(front, far, slot)) {
            return;
        }
    }
    float between = mix(far.depth, front.depth, 0.5);
    vec4 covered;
    for (int side = 0; side < 4; side++) {
        covered[side] = share_nearer_than(between, pass_in_picture(pixel + SIDES[side]));
    }
    float share = share_nearer_than(between, pixel);
    // A neighbour that the silhouette crosses has a better seed of its own.
    if (share == 0.0 && !any(equal(covered, vec4(1.0)))) {
        return;
    }
    vec2 outward = covered.xz - covered.yw;
    // Less than 22.5 degrees off an axis counts as along it.
    vec2 signs = outward * step(0.4 * abs(outward.yx), abs(outward));
    vec2 way = (0.5 - share) * outward / max(abs(outward.x) + abs(outward.y), 1e-3);
    target = pack_seed(way, signs, front.depth, slot);
}
