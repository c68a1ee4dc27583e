#include "panel/ui.h"

#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>
#include <imgui_internal.h>
#include <initializer_list>
#if __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_sdl.h>
#endif

namespace
{

constexpr float MARGIN = 8, SIDE_WIDTH = 330, LABEL_WIDTH = 125, PARAGRAPH_WIDTH = 440;
constexpr float DIAL_WIDTH = 200, LARGE_FONT_PIXELS = 39;
constexpr ImU32 AMBER = IM_COL32(237, 173, 84, 255), RED = IM_COL32(255, 105, 85, 255),
                FAINT = IM_COL32(255, 255, 255, 36);

ImVec2 pixel(const double at[2])
{
    return {static_cast<float>(at[0]), static_cast<float>(at[1])};
}

void set_style()
{
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowRounding = 6;
    style.FrameRounding = style.GrabRounding = 3;
    style.WindowBorderSize = 0;
    style.IndentSpacing = 10;
    const ImVec4 idle(1, 1, 1, 0.09f), hovered(1, 1, 1, 0.18f), accent(0.93f, 0.68f, 0.33f, 0.8f);
    style.Colors[ImGuiCol_WindowBg] = ImVec4(0.06f, 0.08f, 0.10f, 0.84f);
    style.Colors[ImGuiCol_TextDisabled] = ImVec4(0.66f, 0.69f, 0.72f, 1);
    for (int part : {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header})
        style.Colors[part] = idle;
    for (int part : {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                     ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive})
        style.Colors[part] = hovered;
    for (int part : {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark,
                     ImGuiCol_ButtonActive, ImGuiCol_PlotHistogram})
        style.Colors[part] = accent;
}

} // namespace

void ui_open(SDL_Window *handle, SDL_GLContext context)
{
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImFontConfig large;
    large.SizePixels = LARGE_FONT_PIXELS;
    large.OversampleH = 1;
    large.PixelSnapH = true;
    ImGui::GetIO().Fonts->AddFontDefault();
    ImGui::GetIO().Fonts->AddFontDefault(&large);
    set_style();
    ImGui_ImplSDL2_InitForOpenGL(handle, context);
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

void ui_close(void)
{
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

void ui_handle(const SDL_Event *event)
{
    ImGui_ImplSDL2_ProcessEvent(event);
}

void ui_begin_frame(void)
{
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGui::NewFrame();
}

void ui_end_frame(void)
{
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool ui_covers(int x, int y)
{
    const ImVec2 point(static_cast<float>(x), static_cast<float>(y));
    for (const ImGuiWindow *window : ImGui::GetCurrentContext()->Windows)
        if (window->Active && window->Rect().Contains(point))
            return true;
    return false;
}

bool ui_wants_mouse(void)
{
    return ImGui::GetIO().WantCaptureMouse;
}

bool ui_wants_keys(void)
{
    return ImGui::GetIO().WantTextInput;
}

bool ui_is_busy(void)
{
    return ImGui::IsAnyItemActive();
}

void ui_let_go(void)
{
    ImGui::ClearActiveID();
}

void ui_begin_window(const char *name, ui_place place)
{
    static const ImVec2 anchors[] = {{0, 0}, {1, 0}, {1, 1}, {0.5f, 1}, {0.5f, 0.5f}};
    const ImVec2 screen = ImGui::GetIO().DisplaySize, anchor = anchors[place];
    const ImVec2 room(screen.x - 2 * MARGIN, screen.y - 2 * MARGIN);
    ImGui::SetNextWindowPos(ImVec2(MARGIN + room.x * anchor.x, MARGIN + room.y * anchor.y), 0, anchor);
    if (place == UI_LEFT_SIDE)
        ImGui::SetNextWindowSizeConstraints(ImVec2(SIDE_WIDTH, 0), ImVec2(SIDE_WIDTH, room.y));
    if (place == UI_MIDDLE)
        ImGui::SetNextWindowFocus();
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PushItemWidth(-LABEL_WIDTH);
}

void ui_end_window(void)
{
    ImGui::PopItemWidth();
    ImGui::End();
}

bool ui_section(const char *label, bool open_at_first)
{
    return ImGui::CollapsingHeader(label, open_at_first ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

bool ui_begin_branch(const char *id, const char *label, bool open_at_first)
{
    return ImGui::TreeNodeEx(id, open_at_first ? ImGuiTreeNodeFlags_DefaultOpen : 0, "%s", label);
}

void ui_end_branch(void)
{
    ImGui::TreePop();
}

void ui_push_id(int id)
{
    ImGui::PushID(id);
}

void ui_pop_id(void)
{
    ImGui::PopID();
}

void ui_same_line(void)
{
    ImGui::SameLine();
}

void ui_text(const char *text)
{
    ImGui::TextUnformatted(text);
}

void ui_paragraph(const char *text, bool alarming)
{
    ImGui::PushStyleColor(ImGuiCol_Text, alarming ? ImVec4(1, 0.55f, 0.45f, 1) : ImVec4(1, 1, 1, 1));
    ImGui::PushTextWrapPos(PARAGRAPH_WIDTH);
    ImGui::TextUnformatted(text);
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
}

void ui_pair(const char *left, const char *right)
{
    ImGui::TextDisabled("%s", left);
    ImGui::SameLine(LABEL_WIDTH - 2 * MARGIN);
    ImGui::TextUnformatted(right);
}

void ui_hint(const char *text)
{
    if (ImGui::IsItemHovered() && !ImGui::IsItemActive())
        ImGui::SetTooltip("%s", text);
}

void ui_progress(double done)
{
    ImGui::ProgressBar(static_cast<float>(done), ImVec2(-LABEL_WIDTH, 0));
}

void ui_dial(double value, double mark, double top, const char *unit)
{
    constexpr float RADIUS = 62, FIRST = 0.8f * IM_PI, SWEEP = 1.4f * IM_PI;
    ImDrawList *list = ImGui::GetWindowDrawList();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 centre(corner.x + DIAL_WIDTH / 2, corner.y + RADIUS + MARGIN);
    const auto angle = [top](double at) {
        return FIRST + SWEEP * static_cast<float>(ImMin(at / top, 1.0));
    };
    const auto point = [centre](float turn, float reach) {
        return ImVec2(centre.x + ImCos(turn) * reach, centre.y + ImSin(turn) * reach);
    };
    list->PathArcTo(centre, RADIUS, FIRST, angle(top), 48);
    list->PathStroke(FAINT, 0, 6);
    list->PathArcTo(centre, RADIUS, FIRST, angle(value), 48);
    list->PathStroke(AMBER, 0, 6);
    for (int i = 0; i <= 6; i++)
        list->AddLine(point(angle(top * i / 6), RADIUS - 12), point(angle(top * i / 6), RADIUS - 6),
                      FAINT, 2);
    if (mark > 0)
        list->AddLine(point(angle(mark), RADIUS - 7), point(angle(mark), RADIUS + 7), IM_COL32_WHITE,
                      3);

    char figures[16];
    ImFormatString(figures, sizeof figures, "%.0f", value);
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[1]);
    list->AddText(ImVec2(centre.x - ImGui::CalcTextSize(figures).x / 2, centre.y - 26), IM_COL32_WHITE,
                  figures);
    ImGui::PopFont();
    list->AddText(ImVec2(centre.x - ImGui::CalcTextSize(unit).x / 2, centre.y + 16),
                  ImGui::GetColorU32(ImGuiCol_TextDisabled), unit);
    ImGui::Dummy(ImVec2(DIAL_WIDTH, 1.7f * RADIUS + MARGIN));
}

void ui_meter(const char *label, double share, bool alarming)
{
    ImGui::TextDisabled("%s", label);
    ImGui::SameLine(LABEL_WIDTH - 2 * MARGIN);
    ImGui::PushStyleColor(ImGuiCol_PlotHistogram, alarming ? RED : AMBER);
    ImGui::ProgressBar(static_cast<float>(share),
                       ImVec2(DIAL_WIDTH - LABEL_WIDTH + 3 * MARGIN, ImGui::GetFontSize()), "");
    ImGui::PopStyleColor();
}

void ui_line(const double from[2], const double to[2])
{
    ImGui::GetBackgroundDrawList()->AddLine(pixel(from), pixel(to), AMBER, 2);
}

void ui_handle_mark(const double at[2], bool chosen, const char *label)
{
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    const ImVec2 centre = pixel(at);
    list->AddCircleFilled(centre, chosen ? 8.5f : 6.5f, IM_COL32_BLACK);
    list->AddCircleFilled(centre, chosen ? 7.0f : 5.0f, chosen ? AMBER : IM_COL32_WHITE);
    list->AddText(ImVec2(centre.x + 12, centre.y - 6), IM_COL32_BLACK, label);
    list->AddText(ImVec2(centre.x + 11, centre.y - 7), IM_COL32_WHITE, label);
}

bool ui_button(const char *label, bool enabled)
{
    ImGui::BeginDisabled(!enabled);
    const bool pressed = ImGui::Button(label);
    ImGui::EndDisabled();
    return pressed;
}

bool ui_checkbox(const char *label, bool *value)
{
    return ImGui::Checkbox(label, value);
}

bool ui_choice(const char *label, int *index, const char *const *names)
{
    int count = 0;
    while (names[count])
        count++;
    return ImGui::Combo(label, index, names, count, count);
}

bool ui_text_field(const char *label, char *text, size_t bytes)
{
    return ImGui::InputText(label, text, bytes);
}

bool ui_text_entry(const char *label, char *text, size_t bytes)
{
    return ImGui::InputText(label, text, bytes, ImGuiInputTextFlags_EnterReturnsTrue);
}

bool ui_unsigned_field(const char *label, uint64_t *value)
{
    static const uint64_t step = 1;
    return ImGui::InputScalar(label, ImGuiDataType_U64, value, &step);
}

bool ui_slider(const char *label, double *value, double low, double high, const char *format,
               bool logarithmic)
{
    return ImGui::SliderScalar(label, ImGuiDataType_Double, value, &low, &high, format,
                               logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
}

bool ui_drag(const char *label, double *values, int count, double least_speed, const char *format)
{
    constexpr double SHARE_PER_PIXEL = 0.005;
    bool changed = false;
    ImGui::PushID(label);
    ImGui::BeginGroup();
    ImGui::PushMultiItemsWidths(count, ImGui::CalcItemWidth());
    for (int i = 0; i < count; i++) {
        const double speed = ImMax(least_speed, ImAbs(values[i]) * SHARE_PER_PIXEL);
        ImGui::PushID(i);
        changed |= ImGui::DragScalar("", ImGuiDataType_Double, &values[i], static_cast<float>(speed),
                                     nullptr, nullptr, format);
        ImGui::PopID();
        ImGui::PopItemWidth();
        ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
    }
    ImGui::TextUnformatted(label);
    ImGui::EndGroup();
    ImGui::PopID();
    return changed;
}
