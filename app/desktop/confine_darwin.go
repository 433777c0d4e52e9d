//go:build desktop

package desktop

/*
#cgo CFLAGS: -x objective-c
#cgo LDFLAGS: -framework Cocoa -framework WebKit

#import <Cocoa/Cocoa.h>
#import <WebKit/WebKit.h>

// WebKit has no public switches for these.
@interface WKPreferences (Features)
+ (NSArray *)_features;
- (void)_setEnabled:(BOOL)enabled forFeature:(id)feature;
@end

static void dropUngoverned(WKPreferences *preferences) {
	if (![WKPreferences respondsToSelector:@selector(_features)]) return;
	for (id feature in [WKPreferences _features]) {
		NSString *key = [feature valueForKey:@"key"];
		if ([key hasPrefix:@"PeerConnectionEnabled"] || [key hasPrefix:@"LinkPreconnect"] || [key hasPrefix:@"LinkDNSPrefetch"]) {
			[preferences _setEnabled:NO forFeature:feature];
		}
	}
}

static void confineSoon(void) {
	dispatch_async(dispatch_get_main_queue(), ^{
		for (NSWindow *window in [NSApp windows]) {
			for (NSView *view in window.contentView.subviews) {
				if ([view isKindOfClass:[WKWebView class]]) dropUngoverned(((WKWebView *)view).configuration.preferences);
			}
		}
	});
}
*/
import "C"

// confine turns off the ways to connect that no CSP governs: WebRTC, preconnects and DNS prefetches.
// The page's CSP and its views' sandbox are what keep frames off Wails' origin.
func confine(string) (loading bool) {
	C.confineSoon()
	return false
}
