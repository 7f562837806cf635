// What the main pass hands from vertex to fragment. VARYING is `out` on one side and `in` on the other.
layout(location = 0) VARYING vec3 v_position;
layout(location = 1) VARYING vec3 v_normal;
layout(location = 2) VARYING vec4 v_vertex_color;
layout(location = 3) VARYING vec4 v_tangent;
layout(location = 4) VARYING vec2 v_uv;
layout(location = 5) VARYING vec4 v_detail_uv; // xy: normal map; zw: emission
layout(location = 6) flat VARYING vec2 v_anchor;
layout(location = 7) flat VARYING vec4 v_base_color;
#ifdef PASS_SURFACES
layout(location = 8) flat VARYING uint v_object;
#endif
#ifdef PASS_REST
layout(location = 9) VARYING vec3 v_rest_position;
#endif
