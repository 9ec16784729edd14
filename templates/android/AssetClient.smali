# Answers an https origin from the APK's assets. From file: URLs, a web view allows neither fetch nor modules.
.class public Lkiln/shell/AssetClient;
.super Landroid/webkit/WebViewClient;

.field private final assets:Landroid/content/res/AssetManager;

.method public constructor <init>(Landroid/content/res/AssetManager;)V
    .locals 0
    invoke-direct {p0}, Landroid/webkit/WebViewClient;-><init>()V
    iput-object p1, p0, Lkiln/shell/AssetClient;->assets:Landroid/content/res/AssetManager;
    return-void
.end method

# Older systems know neither of the types that modules and WebAssembly insist on.
.method private static mediaType(Ljava/lang/String;)Ljava/lang/String;
    .locals 1
    const-string v0, ".*[.]m?js"
    invoke-virtual {p0, v0}, Ljava/lang/String;->matches(Ljava/lang/String;)Z
    move-result v0
    if-eqz v0, :not_script
    const-string v0, "text/javascript"
    return-object v0

    :not_script
    const-string v0, ".wasm"
    invoke-virtual {p0, v0}, Ljava/lang/String;->endsWith(Ljava/lang/String;)Z
    move-result v0
    if-eqz v0, :not_wasm
    const-string v0, "application/wasm"
    return-object v0

    :not_wasm
    invoke-static {p0}, Ljava/net/URLConnection;->guessContentTypeFromName(Ljava/lang/String;)Ljava/lang/String;
    move-result-object v0
    if-nez v0, :known
    const-string v0, "application/octet-stream"
    :known
    return-object v0
.end method

.method public shouldInterceptRequest(Landroid/webkit/WebView;Landroid/webkit/WebResourceRequest;)Landroid/webkit/WebResourceResponse;
    .locals 4
    invoke-interface {p2}, Landroid/webkit/WebResourceRequest;->getUrl()Landroid/net/Uri;
    move-result-object v0
    invoke-virtual {v0}, Landroid/net/Uri;->getHost()Ljava/lang/String;
    move-result-object v1
    const-string v2, "appassets.androidplatform.net"
    invoke-virtual {v2, v1}, Ljava/lang/String;->equals(Ljava/lang/Object;)Z
    move-result v1
    const/4 v3, 0x0
    if-nez v1, :ours
    return-object v3

    :ours
    invoke-virtual {v0}, Landroid/net/Uri;->getPath()Ljava/lang/String;
    move-result-object v0
    const/4 v1, 0x1
    invoke-virtual {v0, v1}, Ljava/lang/String;->substring(I)Ljava/lang/String;
    move-result-object v0
    iget-object v1, p0, Lkiln/shell/AssetClient;->assets:Landroid/content/res/AssetManager;
    :open_start
    invoke-virtual {v1, v0}, Landroid/content/res/AssetManager;->open(Ljava/lang/String;)Ljava/io/InputStream;
    move-result-object v1
    :open_end
    .catch Ljava/io/IOException; {:open_start .. :open_end} :missing
    invoke-static {v0}, Lkiln/shell/AssetClient;->mediaType(Ljava/lang/String;)Ljava/lang/String;
    move-result-object v0
    new-instance v2, Landroid/webkit/WebResourceResponse;
    invoke-direct {v2, v0, v3, v1}, Landroid/webkit/WebResourceResponse;-><init>(Ljava/lang/String;Ljava/lang/String;Ljava/io/InputStream;)V
    return-object v2

    # A response with no stream is a 404.
    :missing
    new-instance v2, Landroid/webkit/WebResourceResponse;
    invoke-direct {v2, v3, v3, v3}, Landroid/webkit/WebResourceResponse;-><init>(Ljava/lang/String;Ljava/lang/String;Ljava/io/InputStream;)V
    return-object v2
.end method
