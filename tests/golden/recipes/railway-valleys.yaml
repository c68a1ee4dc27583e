farfell: 1
seed: 9
view_size: 8192
main_line: valleys
line_size: 8192
height: {type: noise, scale: 9000, octaves: 3, factor: 150, offset: 30}
railway: {}
