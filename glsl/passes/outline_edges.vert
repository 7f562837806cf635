#version 450
// One corner of the quad along an edge. The quad has no width unless the edge is a crease, a border or on the silhouette.
#include "hull_vertex.glsl"
#include "vertex.glsl"

layout(constant_id = PASS_CONSTANTS + 0) const float CREASES = 0.0; // degrees
layout(constant_id = PASS_CONSTANTS + 1) const bool HAS_SILHOUETTES = true;
layout(constant_id = PASS_CONSTANTS + 2) const float LEAST_ROOM = 0.0;

PASS_EDGES readonly buffer Edges { PassEdge edges[]; };
PASS_POSITIONS readonly buffer Positions { float positions[]; };

layout(location = 0) noperspective out float opacity;

vec3 point(uint vertex) {
    return world_point(vec3(positions[3u * vertex], positions[3u * vertex + 1u], positions[3u * vertex + 2u]));
}

// Of a line that has `room` pixels to the next. It thins with distance, and is gone before it could fill the room.
float line_width(float weight, float room) {
    return clamp((room - LEAST_ROOM) / 5.0, 0.0, weight * material.outline.x * sqrt(clamp(room / 40.0, 0.0, 1.0)));
}

void main() {
    PassEdge edge = edges[gl_VertexIndex >> 2];
    vec3 start = point(edge.vertices.x), end = point(edge.vertices.y), forward = frame.forward.xyz;
    mat2x3 far_corners = mat2x3(point(edge.vertices.z) - start, point(edge.vertices.w) - start);
    bool is_at_end = (gl_VertexIndex & 1) != 0, is_outer = (gl_VertexIndex & 2) != 0;

    // An end that is behind the eye has no place on screen, so it is brought up the edge.
    vec3 position = is_at_end ? end : start, other = is_at_end ? start : end;
    vec2 depths = vec2(dot(position, forward), dot(other, forward));
    float shortfall = max(1e-3 * depths.y - depths.x, 0.0) * frame.eye.w;
    position = mix(position, other, min(shortfall / max(depths.y - depths.x, 1e-30), 1.0));
    // All four corners must come to the same verdict, so nothing that decides it depends on which this is.
    vec3 along = normalize(end - start), across = cross(along, ray_to(start));

    // The side of the edge that each face lies on as seen, which is also whether it runs anticlockwise.
    vec2 sides = sign(across * far_corners);
    vec2 windings = vec2(edge.shape.w - 4.0 * round(edge.shape.w / 4.0), round(edge.shape.w / 4.0));
    bvec2 is_seen = greaterThanEqual(sides * windings * handedness(), vec2(0.0));
    bool is_border = edge.vertices.z == edge.vertices.w, is_inner = all(is_seen) && sides.x != sides.y;
    bool is_line = is_inner || is_border, is_sharp = CREASES > 0.0 && (is_border || edge.shape.z > CREASES);
    if (!(any(is_seen) && max(depths.x, depths.y) > 0.0 && (is_line ? is_sharp : HAS_SILHOUETTES && edge.shape.y > 0.0))) {
        gl_Position = vec4(0.0, 0.0, 0.5, 1.0);
        opacity = 0.0;
        return;
    }

    vec3 ray = ray_to(position), sideways = normalize(across - forward * dot(across, forward));
    float unit = SCALE * pass_pixel_size_at(position);
    vec2 rooms = edge.shape.xy * sqrt((dot(row_x.xyz, row_x.xyz) + dot(row_y.xyz, row_y.xyz) + dot(row_z.xyz, row_z.xyz)) / 3.0) / unit;

    // A line between two faces is centred. Any other lies outside the surface.
    float outward = is_inner ? 1.0 : is_seen.x ? -sides.x : -sides.y;
    // A hull stands out further at a sharp corner, and this matches it.
    float boldest = material.outline.x * (1.0 + 0.25 * smoothstep(30.0, 90.0, edge.shape.z));
    float width = is_line ? line_width(is_border ? 0.75 : 0.6, rooms.x) : clamp((rooms.y - LEAST_ROOM) / 3.0, 0.0, boldest);
    if (FOLLOWS_OFFSETS && !is_inner) {
        // A slipped stencil shows more on the side that it moves toward, and less on the other.
        PassOutline outline = PassOutline(material.outline.x, material.outline.yz, material.outline.w, SCALE);
        vec2 slip = pass_slip_at(pass_camera(), outline, frame.view_proj * vec4(position, 1.0), pass_anchor_pixel(anchor));
        vec2 on_screen = normalize((mat3(frame.view_proj) * sideways).xy * frame.viewport.xy) * outward;
        width = max(width * (1.0 + dot(slip, on_screen) / material.outline.x), 0.0);
    }
    // Under a pixel, a line would break up. It fades instead.
    opacity = min(width * SCALE, 1.0);
    width = max(width, 1.0 / SCALE);
    float offset = outward * (is_inner ? (is_outer ? 0.5 : -0.5) * width : is_outer ? width : -0.5 / SCALE);

    // How much further away its face is there.
    vec3 normal = cross(along, sides.x * offset > 0.0 || is_border ? far_corners[0] : far_corners[1]);
    float slope = dot(sideways, normal) * dot(ray, normal) / -max(dot(ray, normal) * dot(ray, normal), 1e-5 * dot(normal, normal) + 1e-36);
    // A face comes no further forward than it is wide, and what lies beyond that must still hide the line.
    float reach = min(length(normal) / unit, 12.0 * width);
    // A crease stays in front of its faces. The rest lean back, so that a surface that carries on from them hides them.
    float behind = is_inner ? clamp(slope * offset, -reach, 0.0) - 1.5 / SCALE
                            : (is_border ? slope * offset : 0.0) + (is_outer ? 3.0 * width : 0.0) + 1.0 / SCALE;
    float overshoot = is_outer && !is_inner ? (is_at_end ? 0.5 : -0.5) * width * opacity : 0.0;
    position += (offset * sideways + overshoot * cross(forward, sideways)) * unit;
    position += ray_to(position) * behind * unit;
    gl_Position = frame.view_proj * vec4(position, 1.0);
}
