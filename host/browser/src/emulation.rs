//! The screen, device and place that a context pretends to have.

use serde_json::{Value, json};

use crate::ContextOptions;
use crate::error::{BrowserError, Result};

const USUAL_VIEWPORT: (u32, u32) = (1280, 720);

struct Device {
    name: &'static str,
    viewport: (u32, u32),
    pixel_ratio: f64,
    system: System,
}

#[derive(Clone, Copy)]
enum System {
    IPhone,
    IPad,
    AndroidPhone,
    AndroidTablet,
}

const DEVICES: &[Device] = &[
    Device { name: "phone", viewport: (390, 844), pixel_ratio: 3.0, system: System::AndroidPhone },
    Device { name: "tablet", viewport: (820, 1180), pixel_ratio: 2.0, system: System::AndroidTablet },
    Device { name: "iPhone SE", viewport: (375, 667), pixel_ratio: 2.0, system: System::IPhone },
    Device { name: "iPhone 13", viewport: (390, 844), pixel_ratio: 3.0, system: System::IPhone },
    Device { name: "iPhone 14", viewport: (390, 844), pixel_ratio: 3.0, system: System::IPhone },
    Device { name: "iPhone 15", viewport: (393, 852), pixel_ratio: 3.0, system: System::IPhone },
    Device { name: "iPhone 15 Pro Max", viewport: (430, 932), pixel_ratio: 3.0, system: System::IPhone },
    Device { name: "iPad Mini", viewport: (768, 1024), pixel_ratio: 2.0, system: System::IPad },
    Device { name: "iPad Pro 11", viewport: (834, 1194), pixel_ratio: 2.0, system: System::IPad },
    Device { name: "Pixel 5", viewport: (393, 851), pixel_ratio: 2.75, system: System::AndroidPhone },
    Device { name: "Pixel 7", viewport: (412, 915), pixel_ratio: 2.625, system: System::AndroidPhone },
    Device { name: "Galaxy S24", viewport: (360, 780), pixel_ratio: 3.0, system: System::AndroidPhone },
];

/// The devices that can be emulated.
pub fn device_names() -> impl Iterator<Item = &'static str> {
    DEVICES.iter().map(|device| device.name)
}

impl System {
    fn user_agent(self, chrome: &str) -> String {
        let safari = "like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1";
        let android =
            format!("Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{chrome}");
        match self {
            Self::IPhone => format!("Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 {safari}"),
            Self::IPad => format!("Mozilla/5.0 (iPad; CPU OS 17_5 {safari}"),
            Self::AndroidPhone => format!("{android} Mobile Safari/537.36"),
            Self::AndroidTablet => format!("{android} Safari/537.36"),
        }
    }
}

type Commands = Vec<(&'static str, Value)>;

pub(crate) struct Emulation {
    for_tabs: Commands,
    for_frames: Commands,
}

impl Emulation {
    /// With `has_window`, the window keeps its own size unless one is asked for.
    pub fn new(options: &ContextOptions, version: &str, has_window: bool) -> Result<Self> {
        let device = options.device.as_deref().map(find_device).transpose()?;
        // Without focus, a tab that has opened another stops drawing frames.
        let mut for_tabs = vec![("Emulation.setFocusEmulationEnabled", json!({"enabled": true}))];
        let viewport = options.viewport.or(device.map(|device| device.viewport));
        if let Some((width, height)) = viewport.or((!has_window).then_some(USUAL_VIEWPORT)) {
            let metrics = json!({
                "width": width, "height": height, "screenWidth": width, "screenHeight": height,
                "deviceScaleFactor": device.map_or(1.0, |device| device.pixel_ratio), "mobile": device.is_some(),
            });
            for_tabs.push(("Emulation.setDeviceMetricsOverride", metrics));
        }
        if options.insecure_certificates {
            for_tabs.push(("Security.setIgnoreCertificateErrors", json!({"ignore": true})));
        }

        let mut for_frames = Commands::new();
        if device.is_some() {
            for_frames.push(("Emulation.setTouchEmulationEnabled", json!({"enabled": true, "maxTouchPoints": 5})));
        }
        if device.is_some() || options.locale.is_some() {
            let chrome = version.rsplit('/').next().unwrap_or_default();
            let agent = device.map(|device| device.system.user_agent(chrome)).unwrap_or_default();
            let language = options.locale.as_deref().unwrap_or_default();
            for_frames
                .push(("Emulation.setUserAgentOverride", json!({"userAgent": agent, "acceptLanguage": language})));
        }
        if let Some(locale) = &options.locale {
            for_frames.push(("Emulation.setLocaleOverride", json!({"locale": locale})));
        }
        if let Some(timezone) = &options.timezone {
            for_frames.push(("Emulation.setTimezoneOverride", json!({"timezoneId": timezone})));
        }
        if let Some(scheme) = &options.color_scheme {
            for_frames.push((
                "Emulation.setEmulatedMedia",
                json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
            ));
        }
        if let Some(place) = options.geolocation {
            let position = json!({"latitude": place.latitude, "longitude": place.longitude, "accuracy": 10});
            for_tabs.push(("Emulation.setGeolocationOverride", position));
        }
        Ok(Self { for_tabs, for_frames })
    }

    pub fn commands(&self, is_tab: bool) -> impl Iterator<Item = (&'static str, Value)> {
        self.for_tabs.iter().filter(move |_| is_tab).chain(&self.for_frames).cloned()
    }
}

fn find_device(name: &str) -> Result<&'static Device> {
    DEVICES.iter().find(|device| device.name.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
        let known = device_names().collect::<Vec<_>>().join(", ");
        BrowserError::BadOption(format!("{name:?} is not a known device: use a `viewport`, or one of {known}"))
    })
}
